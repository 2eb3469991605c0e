"""Gathers glyphs into pieces, and settles what drawings and margins add to or take from the text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median

from picoline.adapters.pdf.canvas import Canvas
from picoline.adapters.pdf.drawings import Drawings
from picoline.adapters.pdf.geometry import Box, Glyph, Piece, Rule
from picoline.adapters.pdf.shapes import recognised, shape_of
from picoline.core.files.signs import UNDERLINED_SIGNS
from picoline.core.ports.pages import UNREADABLE

_WIDE_GAP = 0.85
_MOST_MARKS = 150  # more than this is a chart
_OWN_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|•) ?[A-Z]")


def pieces_of(glyphs: list[Glyph], drawings: Drawings) -> list[Piece]:
    pieces: list[Piece] = []
    heights = [rule.at for rule in drawings.horizontal]
    for row in _baselines(glyphs):
        baseline, size = row[0].baseline, median([glyph.size for glyph in row])
        near = drawings.horizontal[
            bisect_left(heights, baseline - 0.48 * size) : bisect_right(heights, baseline + 0.3 * size)
        ]
        walls = [rule.at for rule in drawings.vertical if rule.start < baseline - size / 3 < rule.end]
        pieces += _split(_apply_rules(_without_overprints(row), near), walls)
    return pieces


def _baselines(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=attrgetter("baseline")):
        if rows and glyph.baseline - rows[-1][0].baseline < 0.1 * glyph.size:
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    return (sorted(row, key=attrgetter("x0")) for row in rows)


def _without_overprints(row: list[Glyph]) -> list[Glyph]:
    kept: list[Glyph] = []
    for glyph in row:
        reach = 0.4 * (glyph.x1 - glyph.x0)
        is_crowded = kept and glyph.x0 - kept[-1].x0 < reach
        for twin in kept[-3:] if is_crowded else ():
            if twin.text == glyph.text and glyph.x0 - twin.x0 < reach:
                twin.bold |= glyph.x0 - twin.x0 > 0.05
                break
        else:
            kept.append(glyph)
    return kept


def _apply_rules(row: list[Glyph], rules: list[Rule]) -> list[Glyph]:
    """Underlines glyphs, makes ≥ of an underlined >, and removes what is struck through."""
    for rule in rules:
        covered = [glyph for glyph in row if rule.start < (glyph.x0 + glyph.x1) / 2 < rule.end]
        if not covered:
            continue
        first, last = covered[0], covered[-1]
        if max(first.x0 - rule.start, rule.end - last.x1) > 3 * first.size:
            continue  # a border, which runs on past the text
        rise = (first.baseline - rule.at) / first.size
        if rise > 0.15:
            row = [glyph for glyph in row if not first.x0 <= glyph.x0 <= last.x0]
        elif (
            first.text in UNDERLINED_SIGNS and len(covered) == 1 and rule.end - rule.start < 1.6 * first.size
        ):
            first.text = UNDERLINED_SIGNS[first.text]
        else:
            for glyph in covered:
                glyph.underlined = True
    return row


def _split(row: list[Glyph], walls: list[float]) -> Iterator[Piece]:
    start = 0
    for number, (left, right) in enumerate(pairwise(row), 1):
        is_walled = walls and bisect_left(walls, left.x1 - 1) != bisect_right(walls, right.x0 + 1)
        gap = right.x0 - left.x1
        if is_walled or (gap > _WIDE_GAP * left.size and gap > _WIDE_GAP * right.size):
            yield Piece(row[start:number])
            start = number
    if row:
        yield Piece(row[start:])


def drawn_glyphs(canvas: Canvas, glyphs: list[Glyph], drawings: Drawings) -> list[Glyph]:
    """Stands a glyph in for each drawn sign or bullet, and for each blacked-out stretch of a line."""
    drawn: list[Glyph] = []
    dark = drawings.dark[:_MOST_MARKS]
    labelled = [
        box for box in dark if any(box.holds((g.x0 + g.x1) / 2, g.baseline - g.size / 3) for g in glyphs)
    ]
    for box in (drawings.marks if len(drawings.marks) <= _MOST_MARKS else []) + dark:
        if any(_touch(box, other) for other in labelled):
            continue
        row = [g for g in glyphs if -0.1 < (g.baseline - box.y) / g.size < 0.7 and box.height < 1.7 * g.size]
        taken = row + [glyph for glyph in drawn if abs(glyph.box.y - box.y) < glyph.size / 2]
        if not row or any(
            box.x0 - 0.5 < glyph.box.x < box.x1 + 0.5 or glyph.x0 < box.x < glyph.x1 for glyph in taken
        ):
            continue
        nearest = min(row, key=lambda glyph: _gap(glyph, box))
        gap = _gap(nearest, box) / nearest.size
        leads = nearest.x0 > box.x and not any(0 < box.x - glyph.x1 < 3 * glyph.size for glyph in row)
        if gap > (3.5 if leads else 1.2):
            continue
        glyph = Glyph(UNREADABLE, box.x0 - 0.3, box.x1 + 0.3, nearest.baseline, nearest.size)
        shape = shape_of(canvas, glyph) if box in drawings.marks else None
        # A box that blacks out a short word is as small as a sign, but has no outline against its ground.
        if shape is None and box in drawings.marks and (leads or box not in dark):
            continue
        if shape:
            is_bullet = leads and (
                gap > 0.7 or min(box.width, box.height) > 0.8 * nearest.size > box.width - box.height
            )
            glyph.text = recognised(canvas.pymupdf, shape) or ("•" if is_bullet and gap > 0.4 else UNREADABLE)
        drawn.append(glyph)
    return drawn


def _touch(one: Box, other: Box) -> bool:
    return max(one.x0 - other.x1, other.x0 - one.x1, one.top - other.bottom, other.top - one.bottom) < 1


def _gap(glyph: Glyph, box: Box) -> float:
    return max(glyph.x0 - box.x1, box.x0 - glyph.x1)


def without_line_numbers(pieces: list[Piece], width: float) -> list[Piece]:
    """A manuscript numbers every line, or every fifth; a list numbers only the first line of an item."""
    numbers = [piece for piece in pieces if piece.text.isdecimal() and len(piece.text) < 5]
    for margin in (
        [piece for piece in numbers if piece.box.x1 < 0.135 * width],
        [piece for piece in numbers if piece.box.x0 > 0.88 * width],
    ):
        if len(margin) >= 4 and _count_lines(margin, pieces):
            pieces = [piece for piece in pieces if piece not in margin]
    return pieces


def _count_lines(numbers: list[Piece], pieces: list[Piece]) -> bool:
    steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(numbers)]
    if steps.count(5) == len(steps):
        return True
    if len(numbers) < 10 or steps.count(1) < 0.9 * len(steps):
        return False
    top, bottom = numbers[0].box.top, numbers[-1].box.bottom
    beside = [piece for piece in pieces if top < piece.box.y < bottom and len(piece.text) > 12]
    numbered = [piece for piece in beside if any(abs(n.baseline - piece.baseline) < 3 for n in numbers)]
    if len(numbers) >= 45 or len(numbered) <= 0.8 * len(beside):
        return len(numbers) >= 45
    # No list numbers a wrapped line, or a heading or item that has a number already.
    wraps = sum(piece.text[0].islower() for piece in numbered)
    numbered_twice = sum(bool(_OWN_NUMBER.match(piece.text)) for piece in numbered)
    return wraps + numbered_twice >= 2 or (len(numbers) >= 25 and len(numbered) == len(beside))
