"""Comparators in signs and words, before and after a number."""

from dataclasses import dataclass
from typing import cast

from picoline.criteria.records import Comparator
from picoline.criteria.rules.cues import behind, either, pattern, table, words

_CUES = table("comparators")
_GROUPS: dict[str, Comparator] = {"ge": ">=", "le": "<=", "gt": ">", "lt": "<", "eq": "=="}
OPPOSITE: dict[Comparator, Comparator] = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
MIRRORED: dict[Comparator, Comparator] = {">": "<", "<": ">", ">=": "<=", "<=": ">="}


def _choices(side: str) -> str:
    cues = _CUES[side]
    return "|".join(f"(?P<{group}>{either(cues[sign])})" for group, sign in _GROUPS.items() if sign in cues)


_GAP = r"\s{0,3}"
_TITLE_WORD = r"(?-i:[(\[]?[A-Z][\w.()\[\]-]{0,20})|v(?:ersion)? ?[0-9][0-9.]{0,4}|for|functional|performance"
# What may stand between a comparator and its number: "over the age of 18", "≥ CTCAE Grade 2".
_BRIDGE = (
    r"(?: ?\([<>≤≥=/]{1,3}\))?[ :]{0,3}(?:(?:to|than|of|an?|the|approximately|about|equivalent|total) ){0,3}"
    rf"(?:(?:(?:{_TITLE_WORD}) ){{0,12}}(?:grade|class|stage|score|status|NYHA|ASA|ECOG|PS)(?: of)? ?"
    r"|ages?(?: of)? ?)?"
)
_BEFORE = pattern(
    rf"(?:(?P<denied>{words('comparators', 'denials')}){_GAP})?(?:(?<![a-z])|(?![a-z]))"
    rf"(?P<equal_or>{either(_CUES['equal_or'])}{_GAP})?(?:{_choices('before')})"
    rf"(?P<or_equal>{_GAP}{either(_CUES['or_equal'])})?{_BRIDGE}$"
)
_AFTER = pattern(
    rf"(?:[\s-]{{1,3}}(?:of age|old|ago))?(?: \(inclusive\))?[\s,(]{{0,3}}(?:{_choices('after')})"
    # In "18 or older than 65" the words belong to the next number.
    r"(?![a-z])(?P<than>\s(?:th[ae]n|or equal|to)\b|\s?(?:the age of |age )?[0-9])?"
)
_SCALE_WORD = pattern(r"(?:grade|class|stage|score|status) ?$")
_WORSE = pattern(r" (?:or|and) worse\b")
_GRADED = pattern(r"\b(?:grade|class|stage|ECOG|NYHA) ?\w{1,3}$")
_PLUS = pattern(r"\s?\+(?!\s?[0-9/-])")
_UNREADABLE = pattern(rf"[\ufffd\ue000-\uf8ff](?:\s?(?:or\s?)?/?[=<>])?{_BRIDGE}$")


@dataclass(frozen=True)
class Cue:
    comparator: Comparator
    start: int
    end: int
    denied: bool = False


def comparator_before(text: str, position: int) -> Cue | None:
    match = behind(_BEFORE, text, position, _reach(text, position))
    if not match or unreadable_before(text, position):
        return None
    comparator = next(sign for group, sign in _GROUPS.items() if match[group])
    if comparator in (">", "<") and (match["equal_or"] or match["or_equal"]):
        comparator = cast(Comparator, f"{comparator}=")
    if match["denied"]:
        if comparator not in OPPOSITE:
            return None
        comparator = OPPOSITE[comparator]
    return Cue(comparator, match.start(), position, bool(match["denied"]))


def _reach(text: str, position: int) -> int:
    return 130 if behind(_SCALE_WORD, text, position, 12) else 60


def comparator_after(text: str, position: int) -> Cue | None:
    # Worse is higher for a grade, but lower for many a score.
    if (worse := _WORSE.match(text, position)) and behind(_GRADED, text, position, 14):
        return Cue(">=", position, worse.end())
    match = _AFTER.match(text, position)
    if not match or match["than"]:
        return None
    return Cue(">=" if match["ge"] else "<=", position, match.end())


def plus_after(text: str, position: int) -> Cue | None:
    match = _PLUS.match(text, position)
    return Cue(">=", position, match.end()) if match else None


def unreadable_before(text: str, position: int) -> bool:
    return behind(_UNREADABLE, text, position, _reach(text, position)) is not None
