"""Tells what a glyph is by how it looks, against the fonts that ship inside PyMuPDF."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from picoline.adapters.pdf.canvas import Canvas, Picture
from picoline.adapters.pdf.geometry import Box, Glyph, Rule

SIGNS = "≥≤<>=±×+−÷≠≈~→←↑↓°µαβγδκλ®™•◦□"
_LOOKALIKES = "@2zZsStTuyaBoOkvcC$#£‡†*7/()“”"
_SLANTED = {"≥": "⩾≧", "≤": "⩽≦"}
_GRID = 24
_STRIDE = _GRID + 2  # a blank margin keeps a shifted row out of the next one
_CORE = sum(1 << (row * _STRIDE + column) for row in range(7, 19) for column in range(7, 19))
_EM = 64
_ALIKE = 0.2
_SAME = 0.12
_LEAD = 0.08


class Shape(NamedTuple):
    """Ink stretched over a square grid as bits, with its true extent in ems."""

    bits: int
    halo: int
    width: float
    height: float
    rise: float
    """Of its middle above the baseline."""

    @property
    def is_blob(self) -> bool:
        solid = self.bits & _CORE == _CORE and self.bits.bit_count() > 0.68 * _GRID**2
        return solid and self.width > 0.17 and self.rise > 0.15 and 0.75 < self.height / self.width < 1.33


def ink_rows(picture: Picture) -> list[bytes]:
    """Rows of b"0" and b"1"; none where there is nothing to see."""
    if not picture.pixels:
        return []
    dark, light = min(picture.pixels), max(picture.pixels)
    if light - dark < 40:
        return []
    ink = picture.pixels.translate(bytes(b"01"[grey < (dark + 2 * light) / 3] for grey in range(256)))
    return [ink[start : start + picture.width] for start in range(0, len(ink), picture.width)]


def shape_from(rows: list[bytes], em: float, baseline: float) -> Shape | None:
    """`em` and `baseline` are in pixels."""
    inked = [number for number, row in enumerate(rows) if b"1" in row]
    if not inked:
        return None
    top, height = inked[0], inked[-1] + 1 - inked[0]
    left = min(rows[number].find(b"1") for number in inked)
    width = max(rows[number].rfind(b"1") for number in inked) + 1 - left
    columns = [left + int((step + 0.5) * width / _GRID) for step in range(_GRID)]
    sampled = (rows[top + int((step + 0.5) * height / _GRID)] for step in range(_GRID))
    bits = int(b"00".join(bytes(row[column] for column in columns) for row in sampled), 2) << (_STRIDE + 1)
    wide = bits | bits << 1 | bits >> 1
    halo = wide | wide << _STRIDE | wide >> _STRIDE
    return Shape(bits, halo, width / em, height / em, (baseline - top - height / 2) / em)


def shape_of(canvas: Canvas, glyph: Glyph, rules: Iterable[Rule] = ()) -> Shape | None:
    """None where the glyph leaves no ink. A rule under it is no part of it."""
    size = glyph.size
    inset = 0.02 * size
    box = Box(glyph.x0 + inset, glyph.baseline - 0.8 * size, glyph.x1 - inset, glyph.baseline + 0.23 * size)
    for rule in rules:
        if glyph.baseline < rule.at < box.bottom + 1 and rule.start < box.x < rule.end:
            box = box._replace(bottom=min(box.bottom, max(glyph.baseline, rule.at - 0.7)))
    return shape_from(ink_rows(canvas.picture(box, _EM / size)), _EM, 0.8 * _EM)


@cache
def _font(pymupdf: Any, name: str) -> Any:
    return pymupdf.Font(name)


@cache
def _models(pymupdf: Any, character: str) -> tuple[Shape, ...]:
    fonts = [
        font for name in ("symb", "tiro", "helv") if (font := _font(pymupdf, name)).has_glyph(ord(character))
    ]
    samples = [(font, character) for font in fonts]
    # A character that these fonts lack comes from the library's fallback fonts.
    samples += [
        (_font(pymupdf, "helv"), text) for text in _SLANTED.get(character, "" if fonts else character)
    ]
    shapes = []
    with pymupdf.open() as document:
        for font, text in samples:
            page = document.new_page(width=1.5 * _EM, height=1.5 * _EM)
            writer = pymupdf.TextWriter(page.rect)
            writer.append((_EM / 4, _EM), text, font=font, fontsize=_EM)
            writer.write_text(page)
            picture = Canvas(pymupdf, page).picture(Box(*page.rect), 1)
            shapes.append(shape_from(ink_rows(picture), _EM, _EM))
    return tuple(shape for shape in shapes if shape)


def _difference(one: Shape, other: Shape) -> float:
    stray = (one.bits & ~other.halo).bit_count() / max(one.bits.bit_count(), 1)
    missing = (other.bits & ~one.halo).bit_count() / max(other.bits.bit_count(), 1)
    extent = (one.width - other.width, one.height - other.height, one.rise - other.rise)
    return stray + missing + sum(max(0.0, abs(error) - 0.12) for error in extent)


def _distance(pymupdf: Any, shape: Shape, character: str) -> float:
    return min((_difference(shape, model) for model in _models(pymupdf, character)), default=9.0)


def resembled(pymupdf: Any, shape: Shape, claims: Iterable[str]) -> str | None:
    """The claim that the shape bears out. A claim is evidence too, so a fair likeness is enough."""
    distance, claim = min(((_distance(pymupdf, shape, claim), claim) for claim in claims), default=(9.0, ""))
    return claim if distance < _ALIKE else None


def recognised(pymupdf: Any, shape: Shape, candidates: Iterable[str] = SIGNS) -> str | None:
    """The one candidate that the shape matches closely, well ahead of every other character."""
    if shape.is_blob:
        return "•"
    wanted = set(candidates)
    ranked = sorted((_distance(pymupdf, shape, text), text) for text in wanted.union(_LOOKALIKES))
    (best, character), (second, _) = ranked[:2]
    return character if character in wanted and best < _SAME and second - best > _LEAD else None
