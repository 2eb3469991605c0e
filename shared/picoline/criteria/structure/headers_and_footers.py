"""Telling running headers, footers and page numbers from a page's own text."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from picoline.core.ports.pages import Line, Page
from picoline.criteria.structure.headings import criteria_heading
from picoline.criteria.structure.markers import read_marker
from picoline.criteria.structure.vocabulary import cue

# Shares of the page's height
_MARGIN = 0.2
_EDGE = 0.1
_SIDE = 0.07


def without_furniture(page: Page, neighbours: Sequence[Page]) -> list[Line]:
    """Furniture stands near an edge, where nearby pages repeat it in the same place."""
    head, foot, dropped = 0.0, page.height, set()
    for line in page.lines:
        beside = line.x1 < page.width * _SIDE or line.x0 > page.width * (1 - _SIDE)
        depth = _depth(line, page)
        if (depth > _MARGIN and not beside) or _is_content(line):
            continue
        repeats = sum(_repeated(line, page, other) for other in neighbours)
        if (
            repeats >= 2
            or (repeats and (depth < _EDGE or len(neighbours) < 3))
            or _is_page_number(line, page)
        ):
            dropped.add(line)
        # What lies beyond certain furniture is furniture too, such as a running section title.
        if repeats >= 2 and not beside and depth < _EDGE and line.cell is None:
            if line.top < page.height / 2:
                head = max(head, line.bottom)
            else:
                foot = min(foot, line.top)
    return [line for line in page.lines if line not in dropped and head < (line.top + line.bottom) / 2 < foot]


def _depth(line: Line, page: Page) -> float:
    return min(line.top, page.height - line.bottom) / page.height


def _is_content(line: Line) -> bool:
    marker = read_marker(line.text)
    return bool(marker and not marker.weak) or criteria_heading(line) is not None


def _is_page_number(line: Line, page: Page) -> bool:
    if not cue("page_number").fullmatch(line.text):
        return False
    if "page" in line.text.lower():
        return True
    alone = not any(other is not line and abs(other.top - line.top) < 4 for other in page.lines)
    lowest = all(other.top <= line.top for other in page.lines)
    return line.cell is None and alone and (lowest or _depth(line, page) < _EDGE)


def _repeated(line: Line, page: Page, other: Page) -> bool:
    scan = page.ocr or other.ocr
    slack = 12 if scan else 3
    for twin in other.lines:
        from_foot = (page.height - line.top) - (other.height - twin.top)
        if min(abs(twin.top - line.top), abs(from_foot)) > slack:
            continue
        if _same_but_for_page_number(line.text, twin.text, other.number - page.number):
            return not line.text.isdigit() or line.cell is None
        if scan and SequenceMatcher(None, line.text[:120], twin.text[:120]).ratio() > 0.85:
            return True
    return False


def _same_but_for_page_number(text: str, twin: str, pages_on: int) -> bool:
    ours, theirs = (re.split(r"(\d{1,9})", each.replace(" ", "")) for each in (text, twin))
    if ours[::2] != theirs[::2]:
        return False
    return all(int(b) - int(a) in (0, pages_on) for a, b in zip(ours[1::2], theirs[1::2], strict=True))
