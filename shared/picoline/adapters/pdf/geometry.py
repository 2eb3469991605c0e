"""What a page is made of before it has lines: glyphs, pieces of text and rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

ASCENT = 0.85
DESCENT = 0.25


class Box(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.top <= y <= self.bottom


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(slots=True)
class Glyph:
    """One character, or one word where the text comes from OCR."""

    text: str
    x0: float
    x1: float
    baseline: float
    size: float
    font: str = ""
    bold: bool = False
    italic: bool = False
    spaced: bool = False
    """The file puts a space before it."""
    index: int | None = None
    """Its place in the font, where the file gives it no meaning."""
    underlined: bool = False

    @property
    def box(self) -> Box:
        return Box(self.x0, self.baseline - ASCENT * self.size, self.x1, self.baseline + DESCENT * self.size)


class Piece:
    """Glyphs that follow each other closely on one baseline, so never two columns or cells."""

    __slots__ = ("baseline", "box", "glyphs", "size", "text")

    def __init__(self, glyphs: list[Glyph]) -> None:
        typical = sorted(glyphs, key=attrgetter("size"))[len(glyphs) // 2]
        self.glyphs = glyphs
        self.size = typical.size
        self.baseline = typical.baseline
        self.box = typical.box._replace(x0=glyphs[0].x0, x1=glyphs[-1].x1)
        self.text = "".join([glyph.text for glyph in glyphs])


class Rule(NamedTuple):
    """A horizontal rule at height `at`, or a vertical one at that distance from the left."""

    at: float
    start: float
    end: float


def joined(rules: Iterable[Rule], drift: float = 0.8, gap: float = 1.5) -> list[Rule]:
    """Joins rules that continue each other: word processors draw them a cell or a word at a time."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule.at - levels[-1][0].at <= drift:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    whole: list[Rule] = []
    for level in levels:
        current, *rest = sorted(level, key=lambda rule: rule.start)
        for rule in rest:
            if rule.start <= current.end + gap:
                current = current._replace(end=max(current.end, rule.end))
            else:
                whole.append(current)
                current = rule
        whole.append(current)
    return sorted(whole)
