"""Putting tables into the order, and the shape, of an ordinary list."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from picoline.core.ports.pages import Line
from picoline.criteria.structure.headings import criteria_heading
from picoline.criteria.structure.markers import read_marker

_SAME_ROW = 5


def side_by_side_headings(lines: Sequence[Line]) -> tuple[Line, Line] | None:
    """An inclusion and an exclusion heading that top two columns of one table."""
    headings = [heading for line in lines if (heading := criteria_heading(line))]
    for left, right in pairwise(headings):
        level = abs(left.line.top - right.line.top) < _SAME_ROW and left.line.x1 < right.line.x0
        if level and {left.kind, right.kind} == {"inclusion", "exclusion"} and not (left.rest or left.number):
            return left.line, right.line
    return None


def one_column_after_the_other(lines: Sequence[Line]) -> list[Line]:
    lines = [part for line in lines for part in _parted_headings(line)]
    pair = side_by_side_headings(lines)
    if pair is None:
        return lines
    left, right = pair
    if left.cell and right.cell:
        table = [line for line in lines if line.cell and line.cell.table == left.cell.table]
        table = [line for line in table if line.bottom > left.top]
        first = [line for line in table if line.cell and line.cell.column < right.cell.column]
        taken = set(first)
        second = [line for line in table if line not in taken]
    elif left.column != right.column:
        return lines
    else:
        table, first, second = _unruled_columns(lines, left, right)
    inside, start = set(table), lines.index(left)
    before, after = ([line for line in part if line not in inside] for part in (lines[:start], lines[start:]))
    return [*before, *first, *second, *after]


def _parted_headings(line: Line) -> list[Line]:
    for index, (word, following) in enumerate(pairwise(line.words[:8]), 1):
        if following.x0 - word.x1 > 2 * line.size:
            parts = [replace(line, words=line.words[:index]), replace(line, words=line.words[index:])]
            if all(criteria_heading(part) for part in parts):
                return parts
    return [line]


def _unruled_columns(
    lines: Sequence[Line], left: Line, right: Line
) -> tuple[list[Line], list[Line], list[Line]]:
    """The table runs down to a wide gap, or to a line that crosses the gutter."""
    table: list[Line] = []
    first: list[Line] = []
    second: list[Line] = []
    gutter = right.x0 - right.size
    below = [line for line in lines if line.top > left.top - _SAME_ROW and line.column == left.column]
    for line in sorted(below, key=lambda line: line.top):
        ours = tuple(word for word in line.words if word.x0 < gutter)
        theirs = line.words[len(ours) :]
        crosses = ours and theirs and theirs[0].x0 - ours[-1].x1 < line.size * 0.6
        if crosses or (table and line.top - table[-1].bottom > 3 * line.size):
            break
        table.append(line)
        first += [replace(line, words=ours, column=1)] if ours else []
        second += [replace(line, words=theirs, column=2)] if theirs else []
    return table, first, second


def with_markers_joined(lines: Sequence[Line]) -> list[Line]:
    """A marker or section number that stands alone, as in a cell of its own, joins the text beside it."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if last and _is_lone_marker(last) and _is_beside(last, line) and not _are_values(joined[-2:], line):
            joined[-1] = replace(line, words=last.words + line.words)
        elif last and _is_lone_marker(line) and _is_beside(line, last):
            joined[-1] = replace(last, words=line.words + last.words)
        else:
            joined.append(line)
    return joined


def _are_values(before: Sequence[Line], line: Line) -> bool:
    """In "eGFR | 30 | 75" the 30 numbers nothing: it follows a name, and no words follow it."""
    name, value = before[0].cell, before[-1].cell
    if not (name and value and line.cell) or line.text[0].isalpha():
        return False
    in_one_row = (name.table, name.row) == (value.table, value.row)
    return in_one_row and name.column < value.column < line.cell.column and not criteria_heading(before[0])


def _is_lone_marker(line: Line) -> bool:
    marker = read_marker(line.text) if len(line.words) <= 2 else None
    return marker is not None and marker.length == len(line.text)


def _is_beside(marker: Line, line: Line) -> bool:
    if marker.page != line.page or marker.x1 > line.x0:
        return False
    if marker.cell and line.cell:
        return (marker.cell.table, marker.cell.row) == (line.cell.table, line.cell.row)
    return abs(marker.bottom - line.bottom) < line.size * 0.7
