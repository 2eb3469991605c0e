"""Finds ruled tables, with a full grid or horizontal rules only, and puts pieces in their cells."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from picoline.adapters.pdf.drawings import Drawings
from picoline.adapters.pdf.geometry import Box, Piece, Rule, around, joined
from picoline.adapters.pdf.lines import rows_of

_TOUCH = 3
_MOST_RULES = 400  # more than this is a chart
_MARKER = re.compile(r"\W{1,2}|o|[(\[]?(\d{1,3}(\.\d{1,2})*|[A-Za-z]|[ivx]{1,4}|[A-Z]{1,2}\d{1,3})[.)\]]?")
_LIST_HEADING = re.compile(
    r"(?:\W|\d){0,6}(?:key|main|major)?(in|ex)clusion(?:criteri(?:a|on))?\W{0,2}", re.I
)

_Cells = dict[tuple[int, int], list[Piece]]


@dataclass(eq=False)
class Table:
    cells: _Cells
    box: Box


def is_marker(piece: Piece) -> bool:
    return bool(_MARKER.fullmatch(piece.text))


def heads_two_lists(row: list[Piece]) -> bool:
    """Inclusion beside exclusion: two lists whose lines have nothing to do with each other."""
    return len({found[1].lower() for piece in row if (found := _LIST_HEADING.fullmatch(piece.text))}) == 2


def find_tables(
    pieces: list[Piece], drawings: Drawings, page_height: float
) -> tuple[list[Table], list[Piece]]:
    """Returns the tables, and the pieces that are in none."""
    across = [rule for rule in joined(drawings.horizontal, 2, _TOUCH) if rule.end - rule.start > 15]
    down = [rule for rule in joined(drawings.vertical, 2, _TOUCH) if rule.end - rule.start > 7]
    tables: list[Table] = []
    if len(across) > _MOST_RULES or len(down) > _MOST_RULES:
        return tables, pieces

    def take(cells: _Cells) -> list[Piece]:
        taken = {piece for members in cells.values() for piece in members}
        if taken:
            tables.append(Table(cells, around(piece.box for piece in taken)))
        return [piece for piece in pieces if piece not in taken]

    for floors, walls in _grids(across, down):
        pieces = take(_grid_cells(pieces, floors, walls, page_height))
    for stack in _stacks(across):
        while len(stack) > 1:
            cells, used = _open_cells(pieces, stack)
            pieces, stack = take(cells), stack[used:]
    return tables, pieces


def _grids(across: list[Rule], down: list[Rule]) -> list[tuple[set[Rule], list[Rule]]]:
    """Groups of rules that touch, smallest first so that an inner table keeps its text."""
    grids: list[tuple[set[Rule], list[Rule]]] = []
    for wall in down:
        floors = {
            floor
            for floor in across
            if floor.start - _TOUCH <= wall.at <= floor.end + _TOUCH
            and wall.start - _TOUCH <= floor.at <= wall.end + _TOUCH
        }
        walls = [wall]
        for grid in [grid for grid in grids if grid[0] & floors]:
            grids.remove(grid)
            floors |= grid[0]
            walls += grid[1]
        if floors:
            grids.append((floors, walls))
    return sorted(
        (grid for grid in grids if len(grid[0]) > 1), key=lambda grid: max(grid[0]).at - min(grid[0]).at
    )


def _grid_cells(pieces: list[Piece], floors: set[Rule], walls: list[Rule], page_height: float) -> _Cells:
    frame = around(
        [Box(rule.start, rule.at, rule.end, rule.at) for rule in floors]
        + [Box(rule.at, rule.start, rule.at, rule.end) for rule in walls]
    )
    inner = [wall for wall in walls if frame.x0 + 8 < wall.at < frame.x1 - 8]
    if not inner:
        return {}
    lefts = sorted({round(wall.at) for wall in inner})
    # An underline can touch a wall, but it does not reach from one wall to the next.
    edges = [frame.x0, frame.x1, *lefts]
    whole = [rule for rule in floors if all(any(abs(x - edge) <= 6 for edge in edges) for x in rule[1:])]
    tops = sorted({rule.at for rule in whole if rule.at > frame.top + _TOUCH})
    cells: _Cells = defaultdict(list)
    for piece in pieces:
        x, y = piece.box.x, piece.box.y
        if not frame.holds(x, y):
            continue
        beside = [round(wall.at) for wall in inner if wall.start <= y <= wall.end]
        levels = [rule.at for rule in whole if rule.start <= x <= rule.end]
        top = max((at for at in levels if at < y), default=frame.top)
        bottom = min((at for at in levels if at > y), default=frame.bottom)
        if not beside and bottom - top > 0.6 * page_height and frame.height > 0.85 * page_height:
            continue  # the body of a framed page, under a boxed header
        left = max((at for at in beside if at < x), default=frame.x0)
        cells[bisect_right(tops, top), bisect_right(lefts, left)].append(piece)
    return cells


def _stacks(across: list[Rule]) -> Iterator[list[Rule]]:
    """Long rules with the same ends, from the top."""
    stacks: list[list[Rule]] = []
    for rule in across:
        if rule.end - rule.start > 150:
            alike = (
                s for s in stacks if abs(s[0].start - rule.start) + abs(s[0].end - rule.end) < 2 * _TOUCH
            )
            if stack := next(alike, None):
                stack.append(rule)
            else:
                stacks.append([rule])
    return iter(stacks)


def _open_cells(pieces: list[Piece], stack: list[Rule]) -> tuple[_Cells, int]:
    """The table that starts at the first rule, if one does, and how many rules to move on by."""
    bands: list[list[Piece]] = []
    gutters: list[float] = []
    for upper, lower in pairwise(stack):
        frame = Box(upper.start, upper.at, upper.end, lower.at)
        band = [piece for piece in pieces if frame.holds(piece.box.x, piece.box.y)]
        found = _gutters([piece for members in (*bands, band) for piece in members])
        if not found or (not bands and frame.height > 60 and not heads_two_lists(rows_of(band)[0])):
            break
        bands.append(band)
        gutters = found
    two_lists = bool(bands) and any(heads_two_lists(row) for row in rows_of(bands[0]))
    if len(bands) < 2 and not two_lists:
        return {}, 1
    rows = (
        bands
        if two_lists or len(bands) > 3
        else [bands[0], *(row for band in bands[1:] for row in _unruled_rows(band, gutters))]
    )
    cells: _Cells = defaultdict(list)
    for number, row in enumerate(rows):
        for piece in row:
            cells[number, bisect_right(gutters, piece.box.x)].append(piece)
    return cells, len(bands)


def _gutters(pieces: list[Piece]) -> list[float]:
    """Clear vertical strips. Markers stay with the text on their right."""
    gutters: list[float] = []
    reach, has_text = 0.0, False
    for piece in sorted(pieces, key=lambda piece: piece.box.x0):
        if has_text and piece.box.x0 - reach > 6:
            gutters.append(piece.box.x0 - 1)
            has_text = False
        reach = max(reach, piece.box.x1)
        has_text |= not is_marker(piece)
    return gutters


def _unruled_rows(band: list[Piece], gutters: list[float]) -> list[list[Piece]]:
    """A row starts where the first column starts afresh and another column has text too."""
    rows: list[list[Piece]] = []
    for line in rows_of(band):
        first = min(line, key=lambda piece: piece.box.x0)
        is_fresh = first.box.x < gutters[0] and not first.text[0].islower()
        if not rows or (is_fresh and any(piece.box.x > gutters[0] for piece in line)):
            rows.append([])
        rows[-1] += line
    return rows
