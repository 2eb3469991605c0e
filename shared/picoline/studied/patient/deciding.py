"""Decides one criterion's own words, unless a word that was not understood could change the answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from picoline.criteria.records import Criterion
from picoline.language.measures import without_names
from picoline.studied.patient import known_words
from picoline.studied.patient.clauses import Clause, clauses_of, has_limit, marked
from picoline.studied.patient.history import History
from picoline.studied.patient.logic import Finding, agreed, all_of, any_of, unknown
from picoline.studied.patient.records import Sex
from picoline.studied.patient.values import Values

MAX_LENGTH = 1000
_UNREAD = unknown("It asks for something that the facts cannot settle.")
_SECOND_SENTENCE = re.compile(r"(?:[a-z)]{2}|\s)\.\s*[A-Z]")


@dataclass(frozen=True)
class _Part:
    clause: Clause
    finding: Finding
    understood: bool


@dataclass(frozen=True)
class Reader:
    sex: Sex | None
    values: Values
    history: History
    abbreviations: Mapping[str, str]

    def read(self, criterion: Criterion, *, past: bool = False) -> Finding:
        if doubt := doubt_about(criterion):
            return doubt
        if self.sex == "male" and (finding := _for_a_man(criterion)):
            return finding
        text = marked(criterion.text, criterion.numeric_thresholds)
        if text is None or _SECOND_SENTENCE.search(text):
            return _UNREAD
        opening = known_words.OPENING.match(text)
        must, no = (bool(opening and opening[name]) for name in ("must", "no"))
        excludes = criterion.criteria_type == "exclusion"
        if excludes and must != no:
            return unknown("It is listed as an exclusion but may be worded as a demand.")
        text = text[opening.end() if opening else 0 :]
        if (label := known_words.LABEL.match(text)) and has_limit(text):
            text = text[label.end() :]
        finding = self._statement(text, criterion, past, forbids=excludes or no)
        # "Must not have X" among the exclusions excludes X, as "X" does.
        return finding.negated() if no and not excludes else finding

    def names_a_condition(self, text: str) -> bool:
        clauses = clauses_of(text, [], self.abbreviations) if not has_limit(text) else []
        return bool(clauses) and all(self.history.term(c.text, self.abbreviations) for c in clauses)

    def is_sex(self, sex: Sex) -> Finding:
        if self.sex is None:
            return unknown("Sex is not given.")
        return Finding(self.sex == sex, f"The patient is {self.sex}.", frozenset([self.sex]))

    def _statement(self, text: str, criterion: Criterion, past: bool, *, forbids: bool) -> Finding:
        dated = bool(known_words.PAST.search(text))
        clauses = clauses_of(text, criterion.numeric_thresholds, self.abbreviations)
        if criterion.temporal_constraints:
            return unknown(f'The facts have no dates for "{criterion.temporal_constraints[0].quote}".')
        if word := next((word for clause in clauses for word in _upsetting(clause)), None):
            return unknown(
                f'It has a condition, exception or subgroup ("{word}") that the facts cannot settle.'
            )
        if any(clause.sexes for clause in clauses):
            return self._by_sex(clauses, past or dated, forbids)
        parts = [self._part(clause, past or dated, forbids) for clause in clauses]
        if dated and not past and not known_words.PAST.search(clauses[0].text if clauses else ""):
            # "Asthma or a history of eczema": the past reaches only some of the clauses.
            now = [
                self._part(clause, bool(known_words.PAST.search(clause.text)), forbids) for clause in clauses
            ]
            return agreed([_joined(parts, forbids), _joined(now, forbids)])
        return _joined(parts, forbids)

    def _by_sex(self, clauses: Sequence[Clause], past: bool, forbids: bool) -> Finding:
        if forbids and self.sex == "female" and not any(c.limits or "male" in c.sexes for c in clauses):
            named = [clause for clause in clauses if known_words.strange_words(clause.text)]
            if named and (named == clauses or named[0].joint == "with"):
                return _joined([self._part(clause, past, forbids) for clause in named], forbids)
        if any(len(clause.sexes) != 1 or clause.leftover for clause in clauses):
            return _UNREAD
        if len(clauses) == 1 and not (clauses[0].limits or clauses[0].measures):
            return self.is_sex(*clauses[0].sexes)
        if self.sex is None:
            return unknown("Sex is not given.")
        own = [clause for clause in clauses if self.sex in clause.sexes]
        if len(own) != 1:
            return unknown("It gives no one limit for this sex.")
        finding = self._part(own[0], past, forbids).finding
        return Finding(finding.holds, finding.reason, finding.facts | {self.sex})

    def _part(self, clause: Clause, past: bool, forbids: bool) -> _Part:
        if not clause.limits:
            term = self.history.term(known_words.PAST.sub(" ", clause.text), self.abbreviations)
            return _Part(clause, self.history.against(term, past=past) if term else _UNREAD, term is not None)
        if clause.leftover or not clause.measures:
            return _Part(clause, _UNREAD, understood=False)
        if past:
            return _Part(clause, unknown("It may ask about earlier values."), understood=True)
        each = [agreed([self.values.against(m, limit) for limit in clause.limits]) for m in clause.measures]
        join = {("and", False): all_of, ("or", True): any_of}.get((clause.measures_joint, forbids), agreed)
        return _Part(clause, join(each), understood=True)


def doubt_about(criterion: Criterion) -> Finding | None:
    if len(criterion.text) > MAX_LENGTH:
        return unknown("It is too long to decide by rule.")
    checked = criterion.review is not None and criterion.review.decision in ("approved", "edited", "added")
    # A number that no limit covers stays in its clause as a word that is not understood.
    flags = [flag for flag in criterion.flags if not flag.startswith("unaccounted_number")]
    if flags and not checked:
        return unknown(f"Its extraction is in doubt ({flags[0]}) until a reviewer approves it.")
    if known_words.SUBGROUP.search(criterion.source_section or ""):
        return unknown(f'It is listed under "{criterion.source_section}", which may not apply.')
    return None


def _upsetting(clause: Clause) -> list[str]:
    words = known_words.words_in(without_names(clause.text))
    # An alternative inside brackets cannot be placed. A bare "in 2 of 3 samples" only narrows.
    counted = re.search(r"\bin \d (?:out )?of \d", clause.text) and words.count("in") == 1
    return [
        word
        for word in words
        if (word in known_words.UPSETTING or word == "or") and not (counted and word == "in")
    ]


def _for_a_man(criterion: Criterion) -> Finding | None:
    """A criterion that is wholly about pregnancy neither excludes a man nor asks anything of him."""
    words = set(known_words.words_in(criterion.text))
    if not (known_words.OF_WOMEN.search(criterion.text) and words <= known_words.PREGNANCY_WORDS):
        return None
    of_women = bool(known_words.SEX.search(criterion.text))
    if not of_women and words & {"contraception", "contraceptive", "potential", "plan", "plans", "planning"}:
        return None
    reason, facts = "It concerns pregnancy, and the patient is male.", frozenset(["male"])
    if criterion.criteria_type == "exclusion":
        return Finding(False, reason, facts)
    is_precaution = words & {"negative", "contraception", "contraceptive"} and words & {
        "must",
        "should",
        "if",
    }
    return Finding(True, reason, facts) if is_precaution and of_women else None


def _joined(parts: Sequence[_Part], forbids: bool) -> Finding:
    if not parts:
        return _UNREAD
    findings = [part.finding for part in parts]
    joints = [part.clause.joint for part in parts[1:]]
    unread = [part for part in parts if not part.understood]
    if joints and joints[-1] == "or" and set(joints) <= {"or", ","}:
        # Words in one alternative may govern the others: "severe asthma or eczema", "A or B at rest".
        graded = known_words.SEVERITY & set(known_words.words_in(parts[0].clause.text))
        if not unread and not graded:
            return any_of(findings)
        stands_alone = not unread or (parts[0].clause.limits and not any(p.clause.limits for p in unread))
        return findings[0] if findings[0].holds and stands_alone else agreed(findings)
    # Among exclusions, "A and B" often lists two reasons to exclude.
    if joints and set(joints) <= ({"with", "but"} if forbids else {"with", "but", "and"}):
        if _rivals(parts):
            return agreed(findings)
        if not unread:
            return all_of(findings)
        first_counts = parts[0].clause.limits or joints[0] == "with"
        sure = [p.finding for p in parts if p.clause.limits or (p is parts[0] and first_counts)]
        return all_of([*sure, _UNREAD])
    return agreed(findings)


def _rivals(parts: Sequence[_Part]) -> bool:
    """Two limits on the same side of one measure are for different people or occasions."""
    sides = [
        (measure, side)
        for part in parts
        for measure in part.clause.measures
        for limit in part.clause.limits
        for side in ("<>" if limit[0].comparator in ("range", "==") else limit[0].comparator[0])
    ]
    nameless = any(part.clause.limits and not part.clause.measures for part in parts)
    return nameless or len(sides) > len(set(sides))
