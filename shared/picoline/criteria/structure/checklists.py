"""Taking a checklist's answers and blanks out of its criteria, where a "No" would read as a negation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from picoline.core.ports.pages import UNREADABLE, Line, Word
from picoline.criteria.structure.markers import read_marker, words_after
from picoline.criteria.structure.vocabulary import cue

_BOXES = "☐☑☒□❑◻"
# A box in a picture font arrives as a bullet, as the letter with its code, or unread.
_BOX = rf"(?:[{_BOXES}❒■▪○◦●•{UNREADABLE}]|\b[oοθ]\b|\[ ?[x✓]? ?\]|\( ?\)|_{{2,20}}+)"
_BETWEEN = rf"(?:[ /]|{_BOX}){{1,8}}"
# Each answer comes once, so the "No" that opens a criterion is kept.
_CHOICES = re.compile(
    rf"(?:{_BOX} ?){{0,3}}\(?(?:(?:yes|y){_BETWEEN}(?:no|n)|no{_BETWEEN}yes)(?:{_BETWEEN}n/?a)?\)?"
    rf"(?: ?{_BOX}){{0,3}}(?= |$)",
    re.IGNORECASE,
)
_DRAWN = re.compile(_BOX, re.IGNORECASE)
_ONE_CHOICE = re.compile(rf"{_BOX} ?(?:yes|no|n/?a)|(?:yes|no|n/?a) ?{_BOX}", re.IGNORECASE)
_TYPED_BOX = re.compile(r"\[[ xX]?\](?= )")
_LONGEST_TAIL = 9


def without_checklist(lines: Sequence[Line]) -> list[Line]:
    """Drops the Yes/No boxes, column titles and blanks to sign of a checklist."""
    return list(_kept(lines))


def _kept(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        if line.cell and (cue("answer").fullmatch(line.text) or cue("column_title").fullmatch(line.text)):
            continue
        if _ONE_CHOICE.fullmatch(line.text) or (
            "__" in line.text and cue("form_fields").fullmatch(line.text)
        ):
            continue
        words = _without_opening(line)
        while words and set(words[0].text) == {"_"}:
            words = words[1:]
        if words := _without_tail(words, line.size):
            yield line if words == line.words else replace(line, words=words)


def _without_opening(line: Line) -> tuple[Word, ...]:
    """Answers before a criterion, or between its marker and its words."""
    marker = read_marker(line.words[0].text)
    is_marked = marker and marker.length == len(line.words[0].text) and not _CHOICES.match(line.text)
    before, words = (line.words[:1], line.words[1:]) if is_marked else ((), line.words)
    text = " ".join(word.text for word in words)
    if not (found := _CHOICES.match(text) or _TYPED_BOX.match(text)):
        return line.words
    rest = words_after(replace(line, words=words), found.end())
    if not rest:
        return before
    is_apart = rest[0].x0 - words[len(words) - len(rest) - 1].x1 > line.size * 0.6
    if not (_DRAWN.search(found[0]) or is_apart or ("/" in found[0] and not rest[0].text[0].islower())):
        return line.words  # "Yes/no questions are answered"
    own = read_marker(" ".join(word.text for word in rest))
    if before or (own and not own.weak):
        return before + rest
    return (replace(words[0], text="☐"), *rest)  # They marked where the item starts.


def _without_tail(words: tuple[Word, ...], size: float) -> tuple[Word, ...]:
    for index in range(max(0, len(words) - _LONGEST_TAIL), len(words)):
        tail = " ".join(word.text for word in words[index:])
        # One box alone may be a bullet, or a sign that its font lacked.
        has_boxes = index > 0 and sum(letter in _BOXES for letter in tail) > 1
        offers_both = has_boxes or ("yes" in tail.lower() and "no" in tail.lower())
        if (offers_both and cue("answer").fullmatch(tail)) or _CHOICES.fullmatch(tail):
            apart = index == 0 or words[index].x0 - words[index - 1].x1 > size
            return words[:index] if apart or _DRAWN.search(tail) else words
    return words
