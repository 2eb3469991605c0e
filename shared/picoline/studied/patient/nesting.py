"""Carries findings up through all, any and except, and a parent's qualifications down to its parts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from picoline.criteria.records import Criterion, NumericThreshold
from picoline.language.measures import Measure, measures_of
from picoline.studied.patient import known_words
from picoline.studied.patient.deciding import Reader, doubt_about
from picoline.studied.patient.logic import Finding, agreed, all_of, any_of, unknown

_MAX_DEPTH = 12
_ENDS_IN_OR, _STARTS_WITH_OR = re.compile(r"(?i)\bor\W{0,3}$"), re.compile(r"(?i)\W{0,3}or\b")


class Tree:
    def __init__(self, criteria: Sequence[Criterion], reader: Reader) -> None:
        self._reader = reader
        self._parts: dict[str | None, list[Criterion]] = defaultdict(list)
        ids = {criterion.id for criterion in criteria}
        for criterion in criteria:
            self._parts[criterion.parent_id if criterion.parent_id in ids else None].append(criterion)
        self.top = self._parts[None]
        self.findings = dict.fromkeys(ids, unknown("It depends on the criterion it is under."))
        self._siblings(self.top, alternatives=False, past=False, depth=0)

    def _siblings(
        self, criteria: Sequence[Criterion], *, alternatives: bool, past: bool, depth: int
    ) -> list[Finding]:
        rivals = set() if alternatives else self._rivals(criteria)
        for criterion in criteria:
            finding = self._criterion(criterion, past, depth)
            if finding.holds is False and criterion.id in rivals:
                finding = finding.doubted("But a neighbouring criterion may be an alternative to it.")
            self.findings[criterion.id] = finding
        return [self.findings[criterion.id] for criterion in criteria]

    def _criterion(self, criterion: Criterion, past: bool, depth: int) -> Finding:
        parts = self._parts[criterion.id]
        if not parts:
            return self._reader.read(criterion, past=past)
        if doubt := doubt_about(criterion):
            return doubt
        if depth > _MAX_DEPTH:
            return unknown("It is nested too deeply to decide by rule.")
        lead = known_words.ANNOUNCEMENT.sub(" ", criterion.text)
        if criterion.logic == "except":
            main, *rest = known_words.EXCEPTION.split(lead, maxsplit=1)
            if not rest or known_words.strange_words(rest[0]):
                return unknown("It has exceptions that the facts cannot settle.")
            own = self._reader.read(criterion.model_copy(update={"text": main}), past=past)
            return self._excepted(
                criterion, own, self._siblings(parts, alternatives=True, past=past, depth=depth + 1)
            )
        return self._group(criterion, lead, past, depth)

    def _excepted(self, criterion: Criterion, own: Finding, exceptions: Sequence[Finding]) -> Finding:
        """An exception that applies may cover only one of the patient's conditions, so it decides nothing."""
        harmless = criterion.criteria_type == "inclusion"
        none_applies = any_of(exceptions).holds is False
        if none_applies:
            return Finding(own.holds, own.reason, own.facts.union(*(found.facts for found in exceptions)))
        if own.holds is harmless and (not harmless or criterion.negated):
            return own
        return own.doubted("But an exception may apply.")

    def _group(self, criterion: Criterion, lead: str, past: bool, depth: int) -> Finding:
        parts = self._parts[criterion.id]
        opening = known_words.OPENING.match(lead)
        rest = known_words.ASIDE.sub(" ", lead[opening.end() if opening else 0 :])
        words = known_words.strange_words(known_words.PAST.sub(" ", rest))
        announces = lead != criterion.text or not words
        turned = opening and (opening["no"] or (opening["must"] and criterion.criteria_type == "exclusion"))
        subgroup = (
            known_words.SEX.search(rest) or known_words.UPSETTING.intersection([*words]) or "or" in words
        )
        if turned or subgroup or not announces or criterion.temporal_constraints:
            return unknown("Its opening words qualify its parts in a way that the facts cannot settle.")
        past = past or bool(known_words.PAST.search(rest))
        own = self._reader.read(criterion.model_copy(update={"text": lead}), past=past) if words else None
        if own and own.holds is None and not self._reader.names_a_condition(rest):
            return unknown("Its opening words qualify its parts in a way that the facts cannot settle.")
        found = self._siblings(parts, alternatives=criterion.logic != "all", past=past, depth=depth + 1)
        joined = {"all": all_of, "any": any_of}.get(criterion.logic or "", agreed)(found)
        finding = all_of([own, joined]) if own else joined
        if any(known_words.RELAXATION.search(p.text) and not p.numeric_thresholds for p in parts):
            return finding.doubted("But one of its parts may relax it.")
        return finding

    def _rivals(self, criteria: Sequence[Criterion]) -> set[str]:
        """Inclusions listed as if all were demanded, though joined by "or" or limiting one measure twice."""
        listed = [criterion for criterion in criteria if criterion.criteria_type == "inclusion"]
        rivals = set()
        for first, second in pairwise(listed):
            if _ENDS_IN_OR.search(first.text) or _STARTS_WITH_OR.match(second.text):
                rivals |= {first.id, second.id}
        limits: dict[Measure, dict[str, list[NumericThreshold]]] = defaultdict(lambda: defaultdict(list))
        for criterion in listed:
            for limit in criterion.numeric_thresholds:
                for measure in measures_of(limit.variable, self._reader.abbreviations):
                    limits[measure][criterion.id].append(limit)
        for measure, by_criterion in limits.items():
            admitting = {
                key
                for key, own in by_criterion.items()
                if all_of([self._reader.values.against(measure, [limit]) for limit in own]).holds is not False
            }
            if admitting:
                rivals |= by_criterion.keys() - admitting
        return rivals
