"""Finds what a text rules out. A search that demanded it would find the opposite of what was asked."""

from collections.abc import Iterator
from itertools import groupby

from picoline.search.builder.field_terms import CONTENT, Unit

_STOPS = frozenset(";()\n?")
_LINKS = frozenset({"with", "undergoing", "in"})
_EFFECTS = frozenset({"reduce", "improve", "increase", "prevent", "cause", "affect", "help", "work"})
_NEXT_THOUGHT = (
    _EFFECTS
    | {"for", "after", "following", "during", "among", "versus", "vs", "compared", "better"}
    | {"take", "receive", "does", "do", "is", "are", "can", "should"}
)
"""These end a negation once it has named something: "not smoke take aspirin", but not "not take aspirin"."""
_LAST_IN_A_LIST = frozenset({"or", "and", "nor"})
_LONGEST_LIST = 40


def affirmed(units: list[Unit]) -> list[Unit]:
    return [unit for unit, negated in zip(units, _negated(units), strict=True) if not negated]


def ruled_out(units: list[Unit]) -> list[str]:
    """Each with the word that rules it out: "without heart failure"."""
    runs = groupby(zip(units, _negated(units), strict=True), key=lambda pair: pair[1])
    return [" ".join(unit.text for unit, _ in run).replace(" ,", ",") for negated, run in runs if negated]


def _negated(units: list[Unit]) -> Iterator[bool]:
    negated = has_named = False
    for place, unit in enumerate(units):
        if unit.kind == "not":
            # "Does aspirin not prevent stroke?" is still about stroke.
            following = units[place + 1].text.lower() if units[place + 1 : place + 2] else ""
            negated = not (unit.text.lower() == "not" and following in _EFFECTS)
            has_named = False
        elif negated:
            negated = not _ends(units, place, has_named)
            has_named |= unit.kind in CONTENT
        yield negated


def _ends(units: list[Unit], place: int, has_named: bool) -> bool:
    word, before = units[place].text.lower(), units[place - 1]
    if word == ",":
        return not (has_named and _is_a_list(units[place + 1 : place + _LONGEST_LIST]))
    if word in _LINKS:
        is_verb = before.kind == "empty" and before.text.lower().endswith("ed")
        return not (before.kind == "not" or is_verb)  # "Not in adults", "not treated with insulin".
    return word in _STOPS or (has_named and word in _NEXT_THOUGHT and before.kind != "or")


def _is_a_list(rest: list[Unit]) -> bool:
    """ "Without asthma, COPD or eczema" rules out all three."""
    for unit in rest:
        word = unit.text.lower()
        if word in _LAST_IN_A_LIST:
            return True
        if word in _STOPS or word in _LINKS or word in _NEXT_THOUGHT:
            break
    return False
