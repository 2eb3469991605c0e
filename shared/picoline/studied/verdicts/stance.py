"""What a criterion says of people who have the thing named at one place in its text."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from picoline.core.ports.vocabulary import Vocabulary
from picoline.criteria.records import Criterion
from picoline.studied.verdicts.clauses import Place, place_of
from picoline.studied.verdicts.cues import cue, has, last
from picoline.studied.verdicts.exceptions import covers


class Stance(Enum):
    NEEDED = auto()
    BARRED = auto()
    OPTION = auto()
    """One of several ways to qualify."""
    ADMITTED = auto()
    MENTIONED = auto()


class Stances:
    """Reads the criteria of one trial, passing each parent's sense down to its sub-items."""

    def __init__(self, criteria: Sequence[Criterion], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._inherited: dict[str, Stance] = {}
        by_id = {criterion.id: criterion for criterion in criteria}
        for criterion in criteria:
            parent = by_id.get(criterion.parent_id or "")
            if parent and parent.id in self._inherited:
                self._inherited[criterion.id] = self._passed_down(parent)
            else:
                is_inclusion = criterion.criteria_type == "inclusion"
                self._inherited[criterion.id] = Stance.NEEDED if is_inclusion else Stance.BARRED

    def at(self, criterion: Criterion, start: int, end: int, *, is_limit: bool = False) -> Stance:
        if has("withdrawn", criterion.text):
            return Stance.MENTIONED
        place = place_of(criterion.text, start, end)
        if not is_limit and (has("reference", place.before[-80:]) or has("reference_after", place.after)):
            return Stance.MENTIONED
        if not is_limit and criterion.criteria_type == "inclusion" and has("treated_for", place.before):
            return Stance.MENTIONED  # "No prior therapy for myeloma" bars the therapy.
        inherited = self._inherited[criterion.id]
        stance = _read(place, inherited, _sets_limits(criterion), is_limit)
        if stance is Stance.ADMITTED and (exception := _exception(place.before)):
            rule, rest = place.before[: exception.start()], place.before[exception.end() :]
            if not self._is_excepted(place, rule, rest, criterion.text[start:end], is_limit):
                return Stance.BARRED if _rule(rule, inherited, place) is Stance.BARRED else Stance.MENTIONED
        return stance

    def _is_excepted(self, place: Place, rule: str, exception: str, thing: str, is_limit: bool) -> bool:
        if place.aside and (has("exception", place.aside[0]) or _ruling(*place.aside)):
            return True
        if is_limit:
            return not has("last_item", exception)
        return covers(rule, exception, thing, self._vocabulary)

    def _passed_down(self, parent: Criterion) -> Stance:
        own = self._inherited[parent.id]
        end = len(parent.text.rstrip(" .:"))
        lead = place_of(parent.text, end, end).before
        forbids = own is Stance.BARRED or has("commands", lead)
        if parent.logic == "except" or (has("ends_in_exception", lead) and parent.text.endswith(":")):
            bars = forbids or has("commands", parent.text) or _sets_limits(parent)
            return Stance.ADMITTED if bars else Stance.BARRED
        if has("exception", lead):
            return Stance.MENTIONED if parent.text.endswith(":") and has("proviso_list", lead) else own
        ruling = _ruling(lead, "") if parent.text.endswith(":") else None
        if ruling is Stance.ADMITTED and own is Stance.BARRED:
            return Stance.OPTION if has("proviso", lead) else ruling
        if own is Stance.BARRED:
            return Stance.NEEDED if has("falls_short", lead) else own
        if own in (Stance.NEEDED, Stance.OPTION) and (
            ruling is Stance.BARRED or forbids or has("ends_in_negation", lead)
        ):
            return Stance.BARRED
        return Stance.OPTION if own is Stance.NEEDED and parent.logic == "any" else own


def _sets_limits(criterion: Criterion) -> bool:
    return criterion.category == "lab_values" and bool(criterion.numeric_thresholds)


def _read(place: Place, inherited: Stance, sets_limits: bool, is_limit: bool) -> Stance:
    if place.aside and (ruling := _ruling(*place.aside)):
        return _under_ruling(ruling, *place.aside)
    before, after = place.before, place.after
    if has("either_way", before):
        return Stance.MENTIONED if inherited is Stance.BARRED else Stance.ADMITTED
    if exception := _exception(before):
        rule = _rule(before[: exception.start()], inherited, place)
        return _excepted(rule, before[exception.start() :], after, sets_limits)
    if ruling := _ruling(before, after):
        is_the_rule = place.is_first and inherited is Stance.NEEDED and (is_limit or has("only", before))
        is_of_others = place.is_first and inherited is Stance.BARRED and _admits_others(after)
        if ruling is Stance.BARRED or not (is_the_rule or is_of_others):
            return _under_ruling(ruling, before, after)
    if is_limit and not has("governs_a_limit", cue("false_negation").sub(" ", before)):
        before, after = cue("negation").sub(" ", before), ""
    stance = _plain(before, "" if is_limit else after, inherited, place)
    return _needed(place, sets_limits, is_limit) if stance is Stance.NEEDED else stance


def _exception(before: str) -> re.Match[str] | None:
    """In "A, B other than C, or D" the exception is over before D."""
    found = last("exception", before)
    if found and "," in before[: found.start()].rstrip(", ") and has("list_resumes", before[found.end() :]):
        return None
    return found


def _rule(lead: str, inherited: Stance, place: Place) -> Stance:
    """What holds outside the exception that follows `lead`."""
    return _ruling(lead, "") or _plain(lead, "", inherited, place)


def _ruling(before: str, after: str) -> Stance | None:
    """A clause that says outright who is or is not eligible does so in either list."""
    if exception := cue("exception").search(after):
        after = after[: exception.start()]
    if "(" not in before:
        bars, admits = cue("bars").search(after), cue("admits").search(after)
        if bars and not (admits and admits.end() <= bars.start()):
            return Stance.BARRED
        if admits:
            return Stance.ADMITTED
    clause = f"{before} {after}"
    if has("bars", clause):
        return Stance.BARRED
    return Stance.ADMITTED if has("admits", clause) else None


def _admits_others(after: str) -> bool:
    """In "stroke within a year, people with older events are eligible" the subject has changed."""
    admits = cue("admits").search(after)
    return admits is not None and has("new_subject", after[: admits.start()])


def _under_ruling(ruling: Stance, before: str, after: str) -> Stance:
    ruled = last("bars", before) or last("admits", before)
    rest = before[ruled.end() :] if ruled else before
    if _negation(rest, after) is None:
        return (
            Stance.MENTIONED if ruling is Stance.ADMITTED and has("proviso", rest) and not ruled else ruling
        )
    if ruling is Stance.ADMITTED:
        # "May take part if a pregnancy test is negative" bars those whose test is not.
        return Stance.BARRED if has("proviso", rest) else Stance.MENTIONED
    return Stance.NEEDED if _leads(rest) else Stance.MENTIONED


def _excepted(rule: Stance, exception: str, after: str, sets_limits: bool) -> Stance:
    if _negation(exception.removeprefix("not "), after) is not None:
        return Stance.BARRED if rule is Stance.BARRED and has("unless", exception) else Stance.MENTIONED
    if rule is Stance.BARRED or sets_limits:
        return Stance.ADMITTED
    if rule is Stance.MENTIONED:
        return Stance.ADMITTED if not has("unless", exception) else rule
    return Stance.MENTIONED if has("unless", exception) else Stance.BARRED


def _plain(before: str, after: str, inherited: Stance, place: Place) -> Stance:
    clause = f"{before} {after}"
    negation = _negation(before, after)
    if has("no_rule", clause) and not (place.is_first and inherited is Stance.BARRED):
        return Stance.MENTIONED
    if inherited is Stance.BARRED:
        if has("refusal", before):
            return Stance.NEEDED
        if negation is None:
            is_remark = has("note", place.sentence) or (not place.is_first and has("demands", clause))
            return Stance.MENTIONED if is_remark else inherited
        # An exclusion list often holds "must not have X", which bars X as it would anywhere.
        if has("commands", before) or has("no_negative_test", before):
            return inherited
        return Stance.NEEDED if _leads(before) and place.is_first else _beside_a_negation(before, negation)
    if negation is None:
        return inherited
    is_a_test = has("negative", clause)
    is_a_rule = inherited is Stance.NEEDED or (inherited is Stance.OPTION and is_a_test)
    return Stance.BARRED if is_a_rule else Stance.MENTIONED


def _beside_a_negation(before: str, negation: int) -> Stance:
    """In a list of things barred, a "not" belongs to its own item."""
    return Stance.BARRED if has("next_item", before[negation:]) else Stance.MENTIONED


def _needed(place: Place, sets_limits: bool, is_limit: bool) -> Stance:
    before, after = place.before, place.after
    if has("subgroup", before) and not has("if_leads", before):
        return Stance.OPTION if is_limit else Stance.ADMITTED if sets_limits else Stance.MENTIONED
    if is_limit:
        return Stance.NEEDED
    if has("if_leads", before):
        return Stance.ADMITTED if "," not in before and has("demands", after) else Stance.MENTIONED
    is_bare_test = has("bare_test", after) and not has("positive", place.sentence)
    if is_bare_test or has("in_passing", before) or has("in_passing_after", after):
        return Stance.MENTIONED
    if has("subgroup_leads", before) and has("demands", after) and not has("demands", before):
        return Stance.MENTIONED if place.is_first else Stance.ADMITTED
    if has("note", place.sentence) or (place.aside and place.aside[0].strip()):
        return Stance.OPTION if has("one_or_more", before) else Stance.MENTIONED
    if has("example", before):
        return Stance.OPTION if has("one_or_more", before) else Stance.MENTIONED
    if has("alternative_before", cue("either_of_two").sub("", before)) or has("alternative_after", after):
        return Stance.OPTION
    return Stance.NEEDED if place.is_first or has("demands", before) else Stance.MENTIONED


def _negation(before: str, after: str) -> int | None:
    """Where the negation that reaches the thing starts. Two cancel out only in "not without"."""
    cleared = cue("false_negation").sub(lambda found: " " * len(found[0]), before)
    cleared = cue("if_clause").sub(lambda found: " " * len(found[0]), cleared)
    found = last("negation", cleared)
    if found and not has("negation_ends", cleared[found.end() :]):
        return None if cleared[: found.end()].lower().endswith("not without") else found.start()
    return len(before) if has("negated_after", after) else None


def _leads(before: str) -> bool:
    """Whether the negation is all the clause says of its subject: "Patients without X"."""
    found = cue("negation").search(before)
    rest = before[found.end() :] if found else ""
    if not found or len(rest.split()) > 5 or has("proviso", rest) or has("next_item", rest):
        return False
    return has("subject_only", before[: found.start()]) and not has("unwilling", before)
