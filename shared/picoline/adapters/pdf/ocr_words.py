"""Tidies the words that OCR found, by Tesseract just now or in a scan's own text layer."""

import re
from itertools import pairwise
from statistics import median

from picoline.adapters.pdf.canvas import Canvas, Picture
from picoline.adapters.pdf.drawings import Drawings
from picoline.adapters.pdf.geometry import Box, Glyph, Rule, joined
from picoline.adapters.pdf.shapes import ink_rows, recognised, shape_from
from picoline.core.ports.pages import UNREADABLE

_MAYBE_SIGN = re.compile(r"(?P<before>[(\[]?)(?P<sign>[><=2]?[><=]|[2zZsS£$+])(?P<after>(?:\d.*)?)")
_LOST_EXPONENT = re.compile(r"(?:(?<=/m)|(?<=/mm)|(?<=\dm))[?”’'°*]+|(?<=10)[?”’'°*%®]+(?=/)")
_BULLET_READINGS = frozenset("e¢«»*©®°@.+") | {"e@", "®@"}
_WITH_BAR = {">": "≥", "<": "≤"}
_EM = 48
_RULE_SCALE = 1.5


def layer_words(glyphs: list[Glyph]) -> list[Glyph]:
    """Words of an OCR text layer, whose letters are stretched to fit and whose words can overlap."""
    words: list[Glyph] = []
    for glyph in glyphs:
        last = words[-1] if words and not glyph.spaced else None
        if (
            last
            and abs(glyph.baseline - last.baseline) < 0.3 * last.size
            and -0.5 < (glyph.x0 - last.x1) / last.size < 0.15
        ):
            last.text += glyph.text
            last.x1 = glyph.x1
        else:
            words.append(glyph)
    return words


def straighten(words: list[Glyph], width: float, height: float) -> None:
    """Takes out the skew, so that indents and baselines compare, and evens out the jitter in size."""
    if not words:
        return
    slopes = [
        (right.baseline - left.baseline) / (right.x0 - left.x0)
        for left, right in pairwise(words)
        if right.x0 - left.x0 > 15 and abs(right.baseline - left.baseline) < 0.5 * left.size
    ]
    slope = median(slopes) if len(slopes) > 10 else 0
    usual = median(word.size for word in words)
    for word in words:
        shift = slope * (word.baseline - height / 2)
        word.baseline -= slope * (word.x0 - width / 2)
        word.x0, word.x1 = word.x0 + shift, word.x1 + shift
        if 0.6 < word.size / usual < 1.25:
            word.size = usual


def restore_signs(canvas: Canvas, words: list[Glyph]) -> None:
    """Takes a second look at whatever OCR is known to read in place of signs, bullets and exponents."""
    for word in words:
        word.text = _LOST_EXPONENT.sub(UNREADABLE, word.text)
        if word.text in _BULLET_READINGS:
            shape = shape_from(_ink_run(canvas, word, 0), _EM, 0.8 * _EM)
            if shape and shape.is_blob:
                word.text = "•"
        found = _MAYBE_SIGN.fullmatch(word.text)
        if found and (
            sign := _barred_sign(canvas, _ink_run(canvas, word, len(found["before"])), found["sign"])
        ):
            word.text = f"{found['before']}{sign}{found['after']}"


def _barred_sign(canvas: Canvas, rows: list[bytes], read_as: str) -> str | None:
    shape = shape_from(rows, _EM, 0.8 * _EM)
    if shape is None or shape.width > 0.9:
        return None
    sign = recognised(canvas.pymupdf, shape, "≥≤±<>=+")
    if sign in ("≥", "≤", "±"):
        return sign
    # An underlined sign: a chevron, a gap, then a thin bar about as wide.
    bands = list(re.finditer(rb"1+", bytes(map(max, rows))))
    if len(bands) == 2 and len(bands[0][0]) > 2.5 * len(bands[1][0]):
        bar = max(row.count(b"1") for row in rows[bands[1].start() :])
        return _WITH_BAR.get(read_as) if bar > 0.7 * len(rows[0]) else None
    return None


def _ink_run(canvas: Canvas, word: Glyph, skip: int) -> list[bytes]:
    """The pixels of one of the first characters of a word."""
    size = word.size
    right = min(word.x1, word.x0 + 2 * size) + 0.1 * size
    box = Box(word.x0 - 0.1 * size, word.baseline - 0.8 * size, right, word.baseline + 0.25 * size)
    rows = ink_rows(canvas.picture(box, _EM / size))
    # Parted above the baseline, because an underline can reach the next character.
    profile = bytes(map(max, zip(*rows[: int(0.8 * _EM)], strict=True)))
    runs = list(re.finditer(rb"1{3,}", profile))[skip : skip + 1]
    return [row[run.start() : run.end()] for run in runs for row in rows if row.count(b"1") < 1.1 * _EM]


def pictured_rules(canvas: Canvas) -> Drawings:
    """Table rules in the picture. Those of a skewed scan are not found."""
    picture = canvas.picture(Box(0, 0, canvas.width, canvas.height), _RULE_SCALE)
    rows = ink_rows(picture)
    ink = b"".join(rows)
    return Drawings(
        _thin_runs(rows, 40), _thin_runs([ink[x :: picture.width] for x in range(picture.width)], 22)
    )


def _thin_runs(rows: list[bytes], shortest: int) -> list[Rule]:
    long_run = re.compile(b"1{%d,}" % (shortest * _RULE_SCALE))
    rules = []
    for at in range(4, len(rows) - 4):
        for run in long_run.finditer(rows[at]):
            if all(rows[at + step].count(b"1", *run.span()) < 0.6 * len(run[0]) for step in (-4, 4)):
                rules.append(Rule(at / _RULE_SCALE, run.start() / _RULE_SCALE, run.end() / _RULE_SCALE))
    return joined(rules, drift=2)


def without_rules(picture: Picture, scale: float, drawings: Drawings) -> Picture:
    """Tesseract garbles text that is boxed in, so the box is painted out first."""
    pixels = bytearray(picture.pixels)
    boxes = [Box(rule.start - 1, rule.at - 0.6, rule.end + 1, rule.at + 1.8) for rule in drawings.horizontal]
    boxes += [Box(rule.at - 0.6, rule.start - 1, rule.at + 1.8, rule.end + 1) for rule in drawings.vertical]
    for box in boxes:
        x0, top, x1, bottom = (max(0, round(edge * scale)) for edge in box)
        blank = b"\xff" * (min(x1, picture.width) - x0)
        for y in range(top, min(bottom, picture.height)):
            start = y * picture.width + x0
            pixels[start : start + len(blank)] = blank
    return picture._replace(pixels=bytes(pixels))


def without_walls(words: list[Glyph], drawings: Drawings) -> list[Glyph]:
    """OCR reads the wall of a cell as a character."""

    def is_wall(word: Glyph) -> bool:
        return word.text in ("|", "[", "]") and any(
            abs(wall.at - word.box.x) < 4 and wall.start < word.box.y < wall.end for wall in drawings.vertical
        )

    return [word for word in words if not is_wall(word)]
