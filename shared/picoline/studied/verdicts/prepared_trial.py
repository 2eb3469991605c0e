"""One trial, prepared once for all the rows of a table."""

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass

from picoline.core.ports.vocabulary import Vocabulary
from picoline.criteria.records import Criterion, NumericThreshold
from picoline.language.abbreviations import defined_in
from picoline.language.measures import Measure, measures_of
from picoline.studied.records import Cell, EligibleRange, Evidence, Trial, Verdict
from picoline.studied.topics.topic import Topic
from picoline.studied.verdicts.clauses import place_of
from picoline.studied.verdicts.stance import Stance, Stances

_MOST_ALSO = 8


@dataclass(frozen=True)
class Finding:
    criterion: Criterion
    quote: str
    stance: Stance


@dataclass(frozen=True)
class Limit(Finding):
    threshold: NumericThreshold
    measure: Measure | None
    context: str
    """Its clause up to the limit."""

    @property
    def name(self) -> str:
        return self.measure.name if self.measure else self.threshold.variable or "value"


class Reading:
    def __init__(self, trial: Trial, vocabulary: Vocabulary) -> None:
        self.trial = trial
        self.criteria = trial.batch.criteria
        inline = defined_in([trial.batch.title, *(each.text for each in self.criteria)])
        self.abbreviations = {**inline, **trial.abbreviations}
        self._stances = Stances(self.criteria, vocabulary)
        self.limits = [limit for criterion in self.criteria for limit in self._limits_in(criterion)]

    def abbreviations_for(self, topic: Topic) -> Mapping[str, str]:
        """Criteria often shorten the disease in the title to its initials, without saying so."""
        title = self.trial.batch.title
        names = (title[start:end] for start, end in topic.find(title, self.abbreviations))
        initials = {"".join(re.findall(r"\b\w", name)).upper(): name for name in names}
        return ChainMap(self.abbreviations, initials)

    def finding(self, criterion: Criterion, start: int, end: int) -> Finding:
        sentence = place_of(criterion.text, start, end).sentence
        return Finding(criterion, sentence, self._stances.at(criterion, start, end))

    def cell(
        self,
        verdict: Verdict,
        findings: list[Finding],
        limit: str | None = None,
        eligible: EligibleRange | None = None,
    ) -> Cell:
        """The first finding is the one quoted."""
        first, *others = {
            (each.criterion.id, each.quote): Evidence(
                quote=each.quote, page=each.criterion.page, criterion_id=each.criterion.id
            )
            for each in findings
        }.values()
        return Cell(
            trial=self.trial.name,
            verdict=verdict,
            limit=limit,
            range=eligible,
            also=others[:_MOST_ALSO],
            **first.model_dump(),
        )

    def silent(self) -> Cell:
        return Cell(trial=self.trial.name, verdict="not_stated")

    def _limits_in(self, criterion: Criterion) -> list[Limit]:
        limits = []
        position = 0
        for threshold in criterion.numeric_thresholds:
            start = criterion.text.find(threshold.quote, position)
            position = start = start if start >= 0 else max(criterion.text.find(threshold.quote), 0)
            end = start + len(threshold.quote)
            stance = self._stances.at(criterion, start, end, is_limit=True)
            place = place_of(criterion.text, start, end)
            measures: list[Measure | None] = [*measures_of(threshold.variable, self.abbreviations)]
            for measure in measures or [None]:
                limits.append(Limit(criterion, place.sentence, stance, threshold, measure, place.before))
        return limits
