"""Tells which pages are pictures of text, and tidies the words that OCR finds in them."""

import re
from itertools import pairwise
from statistics import median
from typing import Any

from picoline.adapters.pdf.canvas import Canvas
from picoline.adapters.pdf.geometry import Box, Glyph
from picoline.adapters.pdf.shapes import Shape, ink_rows, recognised, shape_from

_STAMP_LENGTH = 500
_GARBAGE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SUBSET_CODES = re.compile("[!\"#$%&'*+]")
_MAYBE_SIGN = re.compile(r"(?P<before>[(\[]?)(?P<sign>[><=]{1,2}|[2zZsS£$+])(?P<after>(?:\d.*)?)")
_BULLET_READINGS = frozenset("e¢«»*©®°@.+") | {"e@", "®@"}
_EM = 48


def plain_text(pymupdf: Any, page: Any) -> str:
    text: str = page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP)
    return text


def picture_share(page: Any) -> float:
    areas = (abs((x1 - x0) * (y1 - y0)) for kind, (x0, y0, x1, y1) in page.get_bboxlog() if "-im" in kind)
    return float(sum(areas) / max(page.rect.get_area(), 1))


def is_scanned(page: Any, text: str) -> bool:
    if _is_garbled(text):
        return True
    if len(text) > 3 * _STAMP_LENGTH or len("".join(text.split())) > _STAMP_LENGTH:
        return False
    log = page.get_bboxlog()
    if sum(kind == "ignore-text" for kind, _ in log) and len(text) > 40:
        return False  # it has been through OCR already
    outlines = sum(
        kind == "fill-path" and 3 < y1 - y0 < 16 and x1 - x0 > 1.5 for kind, (x0, y0, x1, y1) in log
    )
    if outlines > max(300 if text.strip() else 20, len(text)):
        return True
    return any("-im" in kind for kind, _ in log) and picture_share(page) > 0.3 and not _has_body_text(page)


def _has_body_text(page: Any) -> bool:
    """Whether there is more text than a stamp's between the top and bottom margins."""
    height = page.rect.height
    rise, fall, shift = page.rotation_matrix.b, page.rotation_matrix.d, page.rotation_matrix.f
    body = [
        word
        for word in page.get_text("words")
        if 0.15 < (word[0] * rise + word[1] * fall + shift) / height < 0.85
    ]
    return len(body) > 20


def _is_garbled(text: str) -> bool:
    sample = text[len(text) // 4 :][:800]
    if len(sample) < 100:
        return False
    if len(_GARBAGE.findall(sample)) > 0.12 * len(sample):
        return not re.search(r"\b(?:the|and|of|with)\b", sample) or sample.count("\ufffd") > len(sample) / 2
    codes = _SUBSET_CODES.findall(sample)
    return len(codes) > 0.2 * len(sample) and len(set(codes)) > 6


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
    """Takes a second look at whatever OCR is known to read in place of ≥, ≤, ± and bullets."""
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word.text in _BULLET_READINGS and following and following.x0 > word.x1:
            shapes = _leading_marks(canvas, word)
            if shapes and shapes[0] and shapes[0].is_blob:
                word.text = "•"
        if found := _MAYBE_SIGN.fullmatch(word.text):
            shape = next(iter(_leading_marks(canvas, word)[len(found["before"]) :]), None)
            sign = shape and recognised(canvas.pymupdf, shape, "≥≤±<>=+")
            if sign in ("≥", "≤", "±"):
                word.text = f"{found['before']}{sign}{found['after']}"


def _leading_marks(canvas: Canvas, word: Glyph) -> list[Shape | None]:
    """The shapes of a word's first two runs of ink."""
    size = word.size
    box = Box(
        word.x0 - 0.1 * size,
        word.baseline - 0.8 * size,
        min(word.x1, word.x0 + 2 * size) + 0.1 * size,
        word.baseline + 0.22 * size,
    )
    rows = ink_rows(canvas.picture(box, _EM / size))
    profile = bytes(map(max, zip(*rows, strict=True)))
    runs = list(re.finditer(rb"1{3,}", profile))[:2]
    return [shape_from([row[run.start() : run.end()] for row in rows], _EM, 0.8 * _EM) for run in runs]
