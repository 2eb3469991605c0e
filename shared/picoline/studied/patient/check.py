"""A patient against trials."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from picoline.core.errors import InputError, PicolineError
from picoline.core.messages import _
from picoline.criteria.logic.plain_words import leaf_phrase
from picoline.criteria.logic.tree import Fact, Measure, Unread
from picoline.language.clinical import Clinical
from picoline.studied.comparison.cells import cohort_phrase
from picoline.studied.enrolled.standing import among
from picoline.studied.enrolled.trial import enrolled_in
from picoline.studied.evaluator.circuit import Circuit, Source, Test, reader_of
from picoline.studied.evaluator.rules import Rules
from picoline.studied.patient.facts import PatientFacts
from picoline.studied.patient.records import (
    CriterionCheck,
    Eligibility,
    Patient,
    Question,
    Status,
    TrialCheck,
)
from picoline.studied.records import Trial

_PATIENT = 1
_STATUS: dict[bool | None, Status] = {True: "met", False: "not_met", None: "unknown"}
_MOST_NAMED = 5


@contextmanager
def private() -> Iterator[None]:
    """A fault is logged, and its message could quote a patient's fact. Its kind and place are enough."""
    try:
        yield
    except PicolineError:
        raise
    except Exception as error:  # noqa: BLE001
        fault = RuntimeError(f"{type(error).__name__} in the patient check")
        raise fault.with_traceback(error.__traceback__) from None


def check_patient(
    patient: Patient, trials: Sequence[Trial], clinical: Clinical, warnings: Sequence[str] = ()
) -> Eligibility:
    if patient == Patient():
        raise InputError(_("Give at least one fact about the patient."))
    with private():
        facts = PatientFacts(patient, clinical)
        checks = [_Check(Rules(trial, clinical), facts).result(patient.sex) for trial in trials]
        doubts = [f"{trial.name}: {warning}" for trial in trials for warning in trial.batch.warnings]
        return Eligibility(trials=checks, unused_facts=facts.unused(), warnings=[*warnings, *doubts])


class _Check:
    def __init__(self, rules: Rules, facts: PatientFacts) -> None:
        self._rules = rules
        self._facts = facts
        self._evaluation = rules.evaluate(facts.people)
        self._open = [cohort for cohort in rules.cohorts if self._passes(cohort.circuit) is not False]
        self._needs: Counter[str] = Counter()
        self._settles: Counter[str] = Counter()

    def _because(self, tests: Iterable[Test]) -> str:
        return " ".join(_few(filter(None, (self._facts.because(test, self._rules.own) for test in tests))))

    def result(self, sex: str | None) -> TrialCheck:
        rules, trial = self._rules, self._rules.trial
        enrolled = enrolled_in(trial.name, trial.batch.nct, trial.note, trial.sisters)
        rows = {source: self._row(source) for source in rules.sources if source.id or self._asks(source)}
        counts = Counter(rows[source].status for source in rules.top if source in rows)
        outcome, reason = self._outcome(list(rows.values()), counts)
        likeliest = self._needs.most_common(_MOST_NAMED) if outcome == "unknown" else []
        return TrialCheck(
            trial=trial.name,
            acronym=trial.acronym,
            title=trial.batch.title,
            enrolled=among(enrolled, sex, self._facts.people.readings),
            outcome=outcome,
            reason=reason,
            counts={status: counts[status] for status in _STATUS.values()},
            ask_next=[Question(fact=name, criteria=self._settles[name]) for name, _weight in likeliest],
            criteria=list(rows.values()),
        )

    def _asks(self, source: Source) -> bool:
        return any(cohort.criteria[source] for cohort in self._rules.cohorts)

    def _passes(self, circuit: Circuit | None) -> bool | None:
        truth = self._evaluation.passing(circuit)
        return True if truth.yes else False if truth.no else None

    def _row(self, source: Source) -> CriterionCheck:
        """Judged in the cohorts that are still open to the patient, and in the most favourable of those."""
        cohorts = [c for c in self._open or self._rules.cohorts if c.criteria[source]]
        ranked = sorted(cohorts, key=lambda c: (True, None, False).index(self._passes(c.criteria[source])))
        circuit = ranked[0].criteria[source] if ranked else None
        passes = self._passes(circuit)
        bars = [
            c for c in cohorts if source in c.top and self._passes(c.top[source]) is False and passes is False
        ]
        tests = list(self._evaluation.deciding(circuit, _PATIENT))
        if passes is None and source in self._rules.top:
            self._count_needs(tests)
        return CriterionCheck(
            criterion_id=source.id,
            parent_id=source.parent_id,
            criteria_type="exclusion" if source.is_exclusion else "inclusion",
            status=_STATUS[passes if passes is None else passes != source.is_exclusion],
            rules_out=bool(bars) and not self._open,
            reason=self._reason(source, tests, passes),
            quote=source.text,
            page=source.page,
            read_by=reader_of(tests),
        )

    def _reason(self, source: Source, tests: Sequence[Test], passes: bool | None) -> str:
        if not tests:
            if self._asks(source):
                return _("It is for a cohort that the patient cannot join.")
            return _("It asks nothing of the patient.")
        if passes is not None:
            return self._because(tests)
        if doubts := _few(doubt for test in tests for doubt in test.source.doubts):
            return _(
                "Its extraction is in doubt until a reviewer approves it: {reasons}.",
                reasons="; ".join(doubts),
            )
        needs = _few(self._facts.needed(test.leaf) for test in tests if isinstance(test.leaf, Fact | Measure))
        unread = _few(leaf_phrase(test.leaf) for test in tests if isinstance(test.leaf, Unread))
        said = [_("Needs: {phrases}.", phrases="; ".join(needs))] if needs else []
        return " ".join(
            [*said, *([_("Not understood: {words}.", words="; ".join(unread))] if unread else [])]
        )

    def _count_needs(self, tests: Sequence[Test]) -> None:
        """A fact counts for more the fewer others its criterion waits for."""
        known = [t.leaf for t in tests if isinstance(t.leaf, Measure) or getattr(t.leaf, "concept", None)]
        for name in dict.fromkeys(
            self._facts.needed(leaf) for leaf in known if isinstance(leaf, Fact | Measure)
        ):
            self._needs[name] += 1000 // len(tests)
            self._settles[name] += 1

    def _outcome(
        self, rows: Sequence[CriterionCheck], counts: Counter[Status]
    ) -> tuple[Literal["eligible", "ineligible", "unknown"], str]:
        admitted = self._rules.admits(self._facts.people)
        if admitted.no:
            failed = self._evaluation.deciding(self._rules.circuit, _PATIENT)
            return "ineligible", self._because(failed)
        if not self._rules.trial.batch.criteria:
            return "unknown", _("No criteria were found in the source.")
        if admitted.yes:
            reason = _("Every inclusion that was extracted is met, and no exclusion is.")
        else:
            reason = _(
                "{open:d} of {total:d} criteria are unknown; none rules out.",
                open=counts["unknown"],
                total=counts.total(),
            )
        if len(self._open) < len(self._rules.cohorts):
            reason += " " + _(
                "Only in: {phrases}.", phrases=", ".join(cohort_phrase(c.name) for c in self._open)
            )
        return "eligible" if admitted.yes else "unknown", reason


def _few(phrases: Iterable[str]) -> list[str]:
    found = list(dict.fromkeys(phrases))
    return [*found[:_MOST_NAMED], *["…"] * (len(found) > _MOST_NAMED)]
