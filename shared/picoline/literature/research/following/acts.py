"""What a message does besides naming things: it goes on, swaps, asks for more, or points at a paper."""

import re
from dataclasses import dataclass, field

from picoline.language.cues import Cues, Span, pattern
from picoline.language.quantities.numbers import spelt_numbers
from picoline.questions.acts import peel

CUES = Cues(__file__)
_LIFTS = ("acts.any_design", "acts.any_year", "acts.any_journal", "acts.any_filter", "acts.any_age")
_SPENT = ("acts.new_topic", *_LIFTS, "asides")
_NAME_GOES_ON = re.compile(r"(?i)[ -](?!(?:for|of|on|in|and|or|but|is|will|please)\b)\w")
_ACT_OF_MARK = {
    **dict.fromkeys(("thanks", "agreed", "summary"), "thanks"),
    **dict.fromkeys(("meant", "swap", "instead"), "instead"),
    **dict.fromkeys(("greeting", "help"), "greets"),
    "restart": "new_topic",
    "about": "goes_on",
    "add": "also",
    "only": "only",
    "drop": "drops",
}
_MARK = pattern(r"\[ ?(\d{1,4}(?: ?[,-] ?\d{1,4}){0,9}) ?\]")
_ORDINALS = CUES.of("ordinal")[0].words
_NUMBER = r"\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten"
_NOT_COUNTED = rf"(?![\w+]|[.,]\d|[ -]?(?:{CUES.any('counted')})(?![a-z]))"
_LISTED = rf"(?P<n>(?:{_NUMBER})(?:(?:,| and| or| &) \d{{1,3}})*){_NOT_COUNTED}"
_PLACE = rf"(?P<place>{CUES.any('ordinal')}|last|final|top|\d(?:st|nd|rd|th))"
_NOT_AFTER = "".join(f"(?<!{word} )" for word in CUES.of("before_a_number")[0].words)
_SURELY = (
    pattern(r"^\W*(?:the )?(?P<place>last|latest) (?:looks|seems|sounds)\b"),
    pattern(rf"(?:\b{CUES.any('paper')}|(?<![a-z]){CUES.any('numbered')}) ?{_LISTED}"),
    pattern(rf"\b{_PLACE} (?:one|studies|{CUES.any('paper')}s?)\b(?! (?:of|on) (?!the|those|these))"),
    pattern(rf"\b(?:{CUES.any('paper')}|(?:in|about|of) th(?:e|is|at)) {_PLACE}\W*$"),
    pattern(rf"^\W*(?:and )?(?:is|was|did|does) (?P<n>\d{{1,2}}){_NOT_COUNTED}"),
    pattern(r"\b(?:in|did|does|of|about) (?P<n>\d{1,2})(?=\W*$| (?:say|show|find|use|report|include)\b)"),
)
_PERHAPS = (
    pattern(rf"(?<![\w.<>-]){_NOT_AFTER}(?!one){_LISTED}"),
    pattern(rf"\b(?!last|final|top){_PLACE}{_NOT_COUNTED}"),
    pattern(r"(?:^|\bth(?:e|is|at) )(?P<place>last|final|top)\W*$"),
)


@dataclass(frozen=True)
class Pointer:
    numbers: list[int] = field(default_factory=list)
    """Citation numbers."""
    place: int | None = None
    """In the last list, from 0. The last paper is -1."""


def read_acts(message: str, english: str) -> set[str]:
    """Those that both chats know, from the message's edges, and this chat's own, from its English."""
    marks = peel(message).marks | peel(english).marks
    own = {name for name in CUES.each("acts") if _cue(f"acts.{name}").search(english)}
    acts = own | {act for mark, act in _ACT_OF_MARK.items() if mark in marks}
    if "opens_with_and" in acts:
        acts.add("goes_on")
    if "opens_with_or" in acts:
        acts = (acts - {"also"}) | {"goes_on"}
    return acts | ({"asks"} if "?" in english else set())


def without_asides(english: str) -> str:
    return _cue(*_SPENT).sub(" , ", english)


def lifting_spans(english: str) -> list[Span]:
    """Where it says "any design" or the like, but not as in "any type 2 diabetes drug"."""
    found = _cue(*_LIFTS).finditer(english)
    return [each.span() for each in found if not _NAME_GOES_ON.match(english, each.end())]


def pointer(message: str, english: str, *, names_a_topic: bool) -> Pointer | None:
    """A bare number or ordinal is a paper's only where nothing else is named: not in "type 2 diabetes"."""
    if marks := _MARK.findall(message):
        return Pointer(list(dict.fromkeys(number for mark in marks for number in _numbers(mark))))
    for each in _SURELY if names_a_topic else (*_SURELY, *_PERHAPS):
        if found := each.search(english):
            if place := found.groupdict().get("place"):
                return Pointer(place=_place(place.lower()))
            return Pointer(_numbers(found["n"]))
    return None


def _cue(*kinds: str) -> re.Pattern[str]:
    return re.compile(CUES.words(*kinds), re.IGNORECASE)


def _numbers(written: str) -> list[int]:
    if span := re.fullmatch(r"(\d+) ?- ?(\d+)", written):
        return list(range(int(span[1]), int(span[2]) + 1)) or [int(span[1])]
    return [*map(int, re.findall(r"\d+", written))] or [*map(int, spelt_numbers(written))]


def _place(word: str) -> int:
    if word in _ORDINALS:
        return _ORDINALS.index(word)
    return int(word[0]) - 1 if word[0].isdigit() else 0 if word == "top" else -1
