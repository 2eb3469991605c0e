"""Cutting a criterion into the sentence and the clause around a place."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

from picoline.studied.verdicts.cues import cue, has

_REACH = 600
"""No cue is sought further from the thing it concerns, which keeps long texts linear."""


@dataclass(frozen=True)
class Place:
    sentence: str
    is_first: bool
    """In the criterion's first sentence."""
    before: str
    """The clause up to the thing, without asides that close before it."""
    after: str
    aside: tuple[str, str] | None
    """What stands before and after the thing inside the brackets that hold it."""


def place_of(text: str, start: int, end: int) -> Place:
    cuts = _sentence_starts(text)
    index = bisect_right(cuts, start) - 1
    following = bisect_right(cuts, max(start, end - 1))
    low = max(cuts[index], start - _REACH)
    high = min(cuts[following] if following < len(cuts) else len(text), end + _REACH)
    before, opened = _without_asides(text[low:start], "([", ")]")
    backwards, closed = _without_asides(text[end:high][::-1], ")]", "([")
    after = backwards[::-1]
    aside = (before[opened + 1 :], after[: len(after) - (closed or 0) - 1]) if opened is not None else None
    return Place(text[low:high].strip(), index == 0, _own_clause(before), _to_clause_end(after), aside)


@lru_cache(maxsize=1024)
def _sentence_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in cue("sentence_end").finditer(text) if found.end() < len(text))]


def _without_asides(text: str, opening: str, closing: str) -> tuple[str, int | None]:
    """The text without closed brackets, and where the outermost unclosed one opens."""
    kept: list[str] = []
    opened: list[int] = []
    for character in text:
        if character in closing and opened:
            del kept[opened.pop() :]
            continue
        if character in opening:
            opened.append(len(kept))
        kept.append(character)
    return "".join(kept), opened[0] if opened else None


def _own_clause(before: str) -> str:
    """After a colon, semicolons only part the items of a list, which its lead still governs."""
    for found in reversed(list(cue("clause_end").finditer(before))):
        lead = before[: found.start()]
        if found[0] != ";" or ":" not in lead or has("admits", lead) or has("note", before[found.end() :]):
            return before[found.end() :]
    return before


def _to_clause_end(after: str) -> str:
    found = cue("clause_end").search(after)
    return after[: found.start()] if found else after
