"""An item's text from its lines, and how its sub-items combine."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from picoline.criteria.records import CriteriaType, Logic
from picoline.criteria.structure.vocabulary import cue
from picoline.language.negation import scopes

_WORD = r"[^\W\d_]{1,40}"


class Vocabulary:
    """The document's own spelling decides whether a hyphen at a line's end is part of the word."""

    def __init__(self, source: Callable[[], str]) -> None:
        self._source = source

    @cached_property
    def _words(self) -> frozenset[str]:
        whole = re.sub(r"(?<![^\W\d_])[^\W\d_]{1,40}-\s*\n\s*[^\W\d_]{1,40}", " ", self._source().lower())
        return frozenset(re.findall(rf"{_WORD}(?:-{_WORD})?", whole))

    def is_one_word(self, left: str, right: str) -> bool:
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._words:
            return False
        if left + right in self._words or cue("word_ending").fullmatch(right):
            return True
        return not (cue("word_prefix").fullmatch(left) or left in self._words or right in self._words)


def join_lines(lines: Sequence[str], vocabulary: Vocabulary) -> str:
    parts: list[str] = []
    for line in filter(None, lines):
        if parts:
            parts[-1] = _line_end(parts[-1], line, vocabulary)
        parts.append(line)
    return "".join(parts)


def _line_end(line: str, following: str, vocabulary: Vocabulary) -> str:
    if line.endswith("\u00ad"):
        return line[:-1]
    if line[-1] not in "-‐/" or not line[-2:-1].isalnum():
        return line + " "
    if line[-1] != "/" and re.match(r"(?:and|or|to)\b", following):
        return line + " "  # "pre- and post-dose"
    left, right = re.search(r"[A-Za-z]?[a-z]{1,30}(?=[-‐]$)", line[-32:]), re.match("[a-z]{1,40}", following)
    return line[:-1] if left and right and vocabulary.is_one_word(left[0], right[0]) else line


def logic_of(announcement: str, parts: Sequence[str], criteria_type: CriteriaType) -> Logic | None:
    """From the parent's last sentence, else the words between the parts, else the kind of list."""
    if not parts:
        return None
    sentence = re.split(r"(?<=[a-z]{2}[.:]) (?=[A-Z])", announcement[-400:])[-1]
    sentence = re.sub(r"\([^()]{0,200}\)", "", sentence)
    if cue("stub").search(sentence):
        return None
    if any(scope.kind == "exception" for scope in scopes(sentence[-90:])):
        return "except"
    if cue("several").search(sentence):
        return None  # "two of the following" is neither all nor any
    stated = [(m.end(), name) for name in ("any", "all") for m in cue(name).finditer(sentence)]
    if stated:
        return "any" if max(stated)[1] == "any" else "all"
    links = {m[1].lower() for part in parts[:-1] if (m := re.search(r"(?i)\b(and|or)\W?$", part[-8:]))}
    if links:
        return None if len(links) > 1 else "any" if "or" in links else "all"
    if criteria_type == "exclusion":
        return "all" if cue("proviso").search(sentence) else "any"
    return None if cue("examples").search(sentence) else "all"
