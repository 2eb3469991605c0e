"""Comparators in signs and words, before and after a number."""

from dataclasses import dataclass
from typing import cast

from picoline.criteria.records import Comparator
from picoline.criteria.rules.cues import behind, either, pattern, table, words

_CUES = table("comparators")
_GROUPS: dict[str, Comparator] = {"ge": ">=", "le": "<=", "gt": ">", "lt": "<", "eq": "=="}
_OPPOSITE: dict[Comparator, Comparator] = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
MIRRORED: dict[Comparator, Comparator] = {">": "<", "<": ">", ">=": "<=", "<=": ">="}


def _choices(side: str) -> str:
    cues = _CUES[side]
    return "|".join(f"(?P<{group}>{either(cues[sign])})" for group, sign in _GROUPS.items() if sign in cues)


_GAP = r"\s{0,3}"
# What may stand between a comparator and its number: "over the age of 18", "≥ Grade 2", "at least (≥) 6".
_BRIDGE = (
    r"(?:\s?\([<>≤≥=/]{1,3}\))?[\s:]{0,4}(?:(?:to|than|of|an?|the|approximately|about)\s){0,2}"
    r"(?P<scale>(?:(?:NCI|CTCAE|NYHA|ASA|ECOG)[\s-]){0,2}(?:ages?|grade|class|stage|score)(?: of)?\s{0,3}"
    r"|(?:NYHA|ASA|ECOG)\s)?"
)
_BEFORE = pattern(
    rf"(?:(?P<denied>{words('comparators', 'denials')}){_GAP})?(?:(?<![a-z])|(?![a-z]))"
    rf"(?P<equal_or>{either(_CUES['equal_or'])}{_GAP})?(?:{_choices('before')})"
    rf"(?P<or_equal>{_GAP}{either(_CUES['or_equal'])})?{_BRIDGE}$"
)
_AFTER = pattern(
    rf"(?:[\s-]{{1,3}}(?:of age|old|ago))?[\s,(]{{0,3}}(?:{_choices('after')})"
    # In "18 or older than 65" the words belong to the next number.
    r"(?![a-z])(?P<than>\s(?:th[ae]n|or equal|to)\b|\s?(?:the age of |age )?[0-9])?"
)
_PLUS = pattern(r"\s?\+(?!\s?[0-9/-])")
_UNREADABLE = pattern(rf"[\ufffd\ue000-\uf8ff](?:\s?(?:or\s?)?/?[=<>])?{_BRIDGE}$")


@dataclass(frozen=True)
class Cue:
    comparator: Comparator
    start: int
    end: int


def comparator_before(text: str, position: int) -> Cue | None:
    match = behind(_BEFORE, text, position)
    if not match or unreadable_before(text, position):
        return None
    comparator = next(sign for group, sign in _GROUPS.items() if match[group])
    if comparator in (">", "<") and (match["equal_or"] or match["or_equal"]):
        comparator = cast(Comparator, f"{comparator}=")
    if match["denied"]:
        if comparator not in _OPPOSITE:
            return None
        comparator = _OPPOSITE[comparator]
    return Cue(comparator, match.start(), position)


def comparator_after(text: str, position: int) -> Cue | None:
    match = _AFTER.match(text, position)
    if not match or match["than"]:
        return None
    return Cue(">=" if match["ge"] else "<=", position, match.end())


def plus_after(text: str, position: int) -> Cue | None:
    match = _PLUS.match(text, position)
    return Cue(">=", position, match.end()) if match else None


def unreadable_before(text: str, position: int) -> bool:
    return behind(_UNREADABLE, text, position, 25) is not None
