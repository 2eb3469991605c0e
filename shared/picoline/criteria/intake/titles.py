"""Picks a protocol's full title from a page, by its label, wording, size and weight."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median

from picoline.core.ports.pages import Line, Page
from picoline.language.cues import Cues

CUES = Cues(__file__)
TITLE_LABEL = re.compile(
    r"(?:(?:full|official|long|scientific|clinical) )?(?:(?:protocol|study|trial|project|research) )?"
    r"title(?: of (?:the )?(?:study|trial|protocol|project))?(?: ?:|$|(?= (?-i:[A-Z]))(?! page))",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"[-•*▪◦]|\(?\w{1,2}[.)] ")
_UNFINISHED = re.compile(r"(?:\b(?:a|an|and|for|in|of|on|or|the|to|with|versus)|[,:-])$", re.IGNORECASE)
_MAX_LINES = 80


def labelled_title(page: Page) -> str | None:
    """What follows a label such as "Protocol Title:"."""
    lines = page.lines[:_MAX_LINES]
    for index, line in enumerate(lines):
        if label := TITLE_LABEL.match(line.text):
            rest = line.text[label.end() :].split()
            words = line.words[len(line.words) - len(rest) :]
            first = [replace(line, words=(replace(words[0], text=rest[0]), *words[1:]))] if rest else []
            block = next(_blocks([*first, *lines[index + 1 :]]), [])
            text = _text(block)
            if (
                3 <= len(text.split()) <= 90
                and not CUES("other_field").match(text)
                and not CUES("not_a_title").search(text)
            ):
                return text
    return None


def prominent_title(page: Page) -> str | None:
    """The block that most reads and looks like a title, if any does."""
    lines = list(takewhile(lambda line: not CUES("criteria_begin").match(line.text), page.lines[:_MAX_LINES]))
    if not lines:
        return None
    body_size = median(line.size for line in page.lines[:_MAX_LINES])
    best = max(_blocks(lines), key=lambda block: _score(block, body_size))
    return _text(best) if _score(best, body_size) >= 3 else None


def joined(rows: Sequence[str]) -> str:
    """Rows as running text. A hyphen at the end of a row stays, as it is usually a compound's."""
    return re.sub(r"(?<=\w-)\n(?!(?:and|or|to)\b)", "", "\n".join(rows)).replace("\n", " ").strip()


def _text(block: Sequence[Line]) -> str:
    return joined([line.text for line in block])


def _score(block: Sequence[Line], body_size: float) -> float:
    text = _text(block)
    if (
        not 4 <= len(text.split()) <= 90
        or CUES("not_a_title").search(text)
        or CUES("document_kind").fullmatch(text)
    ):
        return 0
    if CUES("other_field").match(text) or _LIST_ITEM.match(text) or re.search(r"[a-z]{4}\. [A-Z]|:$", text):
        return 0
    wording = min(len({word.lower() for word in CUES("title_word").findall(text)}), 5)
    larger = max(line.size for line in block) / max(body_size, 1) - 1
    looks = any(line.bold for line in block) + max(-2, min(larger * 6, 3))
    return wording + looks + (len(text.split()) >= 8) - 2 * text.endswith(".") - (not wording)


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    block = list(lines[:1])
    for above, line in pairwise(lines):
        if not _continues(above, line):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _continues(above: Line, line: Line) -> bool:
    if (
        above.cell != line.cell
        or CUES("other_field").match(line.text)
        or CUES("criteria_begin").match(line.text)
    ):
        return False
    if CUES("document_kind").fullmatch(above.text) or (
        CUES("other_field").match(above.text) and not _is_short_title(above)
    ):
        return False
    step = (line.top - above.top) / max(line.size, above.size, 1)
    if _UNFINISHED.search(above.text) or line.text[0].islower():
        return 0 < step < 2.8
    same_look = abs(above.size - line.size) < 1 and above.bold == line.bold
    return same_look and 0 < step < 1.62 and not CUES("document_kind").fullmatch(line.text)


def _is_short_title(line: Line) -> bool:
    return "title" in line.text[:20].lower()
