"""Takes out the characters that a white or black box was painted over, as in a correction or a redaction."""

from typing import Any, NamedTuple

from picoline.adapters.pdf.canvas import Canvas
from picoline.adapters.pdf.drawings import Cover
from picoline.adapters.pdf.geometry import Box

_Span = dict[str, Any]
_Place = tuple[str, int, int]
_MOST_COVERS = 200
_LEAST_CONTRAST = 40


class _Painted(NamedTuple):
    order: int
    place: _Place
    core: Box


def uncovered(canvas: Canvas, spans: list[_Span], covers: list[Cover]) -> list[_Span]:
    if not covers:
        return spans
    painted = [
        _Painted(span["seqno"], _place(chr(code), origin), _core(canvas.box(corners)))
        for span in canvas.page.get_texttrace()
        for code, _index, origin, corners in span["chars"]
        if code > ord(" ")
    ]
    hidden = _hidden(canvas, painted, covers[:_MOST_COVERS])
    # A correction may put the same character in the same place. The two are later read as one.
    gone = {each.place for each in hidden} - {each.place for each in painted if each not in hidden}
    return [
        span | {"chars": [each for each in span["chars"] if _place(each["c"], each["origin"]) not in gone]}
        for span in spans
    ]


def _place(character: str, origin: tuple[float, float]) -> _Place:
    return character, round(origin[0]), round(origin[1])


def _hidden(canvas: Canvas, painted: list[_Painted], covers: list[Cover]) -> set[_Painted]:
    hidden: set[_Painted] = set()
    for box, order in covers:
        inside = [each for each in painted if box.holds(each.core.x, each.core.y)]
        under = [each for each in inside if each.order < order]
        over = [each.core for each in inside if each.order > order]
        clear = (each.core for each in under if not any(_touch(each.core, core) for core in over))
        # A box may be clipped or blended away, so the picture has the last word.
        if all(_is_blank(canvas, core, box) for core in clear):
            hidden.update(under)
    return hidden


def _core(box: Box) -> Box:
    return box._replace(top=box.top + box.height / 4, bottom=box.bottom - box.height / 4)


def _touch(one: Box, other: Box) -> bool:
    return abs(one.x - other.x) < (one.width + other.width) / 2 and abs(one.y - other.y) < one.height * 2


def _is_blank(canvas: Canvas, core: Box, cover: Box) -> bool:
    pixels = canvas.picture(
        core._replace(x0=max(core.x0, cover.x0 + 1), x1=min(core.x1, cover.x1 - 1)), 3
    ).pixels
    return max(pixels, default=0) - min(pixels, default=0) < _LEAST_CONTRAST
