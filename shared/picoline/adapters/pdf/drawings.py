"""Sorts what is drawn on a page into rules, dark boxes and marks small enough to be signs."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from picoline.adapters.pdf.canvas import Canvas
from picoline.adapters.pdf.geometry import Box, Rule, joined

_THIN = 2.4
_SIGN_SIZE = 18


class Cover(NamedTuple):
    """An opaque white or black box that was painted where text already stood."""

    box: Box
    order: int
    """Its place among all that the page paints."""


@dataclass
class Drawings:
    horizontal: list[Rule] = field(default_factory=list)
    vertical: list[Rule] = field(default_factory=list)
    dark: list[Box] = field(default_factory=list)
    marks: list[Box] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)

    def add_rule(self, box: Box) -> None:
        if box.height <= _THIN and box.width > max(2, 2 * box.height):
            self.horizontal.append(Rule(box.y, box.x0, box.x1))
        elif box.width <= _THIN and box.height > max(2, 2 * box.width):
            self.vertical.append(Rule(box.x, box.top, box.bottom))

    def add_outline(self, box: Box) -> None:
        self.horizontal += [Rule(y, box.x0, box.x1) for y in (box.top, box.bottom)]
        self.vertical += [Rule(x, box.top, box.bottom) for x in (box.x0, box.x1)]


def read_drawings(canvas: Canvas) -> Drawings:
    found = Drawings()
    log = canvas.page.get_bboxlog()
    texts = [(order, corners) for order, (kind, corners) in enumerate(log) if kind == "fill-text"]
    for path in canvas.page.get_cdrawings():
        if _is_opaque_box(path) and _is_over_text(path, texts):
            found.covers.append(Cover(canvas.box(path["rect"]), path["seqno"]))
        stroked, filled = _shows(path.get("color")), _shows(path.get("fill"))
        if not stroked and not filled:
            continue
        box = canvas.box(path["rect"])
        if min(box.width, box.height) <= _THIN:
            found.add_rule(box)
        elif _is_sign_sized(box):
            if stroked or min(path["fill"]) < 0.6:
                found.marks.append(box)
            if filled and _is_opaque_box(path):
                found.dark.append(box)
        else:
            _add_parts(found, canvas, path, stroked)
    for kind, corners in log:
        if kind in ("fill-image", "fill-imgmask"):
            box = canvas.box(corners)
            found.add_rule(box)
            if _is_sign_sized(box) and min(box.width, box.height) > _THIN:
                found.marks.append(box)
    found.horizontal, found.vertical = joined(found.horizontal), joined(found.vertical)
    return found


def _is_opaque_box(path: dict[str, Any]) -> bool:
    fill, (x0, y0, x1, y1) = path.get("fill"), path["rect"]
    if not fill or path.get("fill_opacity") != 1 or min(x1 - x0, y1 - y0) <= 2 * _THIN:
        return False
    kinds = [item[0] for item in path["items"]]
    return (not _shows(fill) or max(fill) < 0.2) and kinds in (["re"], ["qu"], ["l"] * 3, ["l"] * 4)


def _is_over_text(path: dict[str, Any], texts: list[tuple[int, tuple[float, ...]]]) -> bool:
    x0, y0, x1, y1 = path["rect"]
    return any(
        min(x1, right) - max(x0, left) > _THIN and min(y1, bottom) - max(y0, top) > 2 * _THIN
        for order, (left, top, right, bottom) in texts
        if order < path["seqno"]
    )


def _shows(colour: tuple[float, ...] | None) -> bool:
    return bool(colour) and min(colour or ()) < 0.95


def _is_sign_sized(box: Box) -> bool:
    return max(box.width, box.height) <= _SIGN_SIZE


def _add_parts(found: Drawings, canvas: Canvas, path: dict[str, Any], stroked: bool) -> None:
    is_dark = max(path.get("fill") or (1,)) < 0.2
    for kind, *points in path["items"]:
        if kind == "l" and stroked:
            found.add_rule(canvas.box((*points[0], *points[1])))
        elif kind in ("re", "qu"):
            box = canvas.box(points[0] if kind == "re" else (*points[0][0], *points[0][3]))
            if min(box.width, box.height) <= _THIN:
                found.add_rule(box)
            elif is_dark:
                found.dark.append(box)
            elif stroked:
                found.add_outline(box)
