"""The close read of one page: glyphs, then pieces, then tables and columns, then lines."""

from typing import Any

from picoline.adapters.pdf import ocr_words, scans, text_layer
from picoline.adapters.pdf.canvas import Canvas, Picture
from picoline.adapters.pdf.columns import regions_of
from picoline.adapters.pdf.covers import uncovered
from picoline.adapters.pdf.drawings import Drawings, read_drawings
from picoline.adapters.pdf.geometry import Box, Glyph
from picoline.adapters.pdf.lines import lines_of
from picoline.adapters.pdf.pieces import drawn_glyphs, pieces_of, without_line_numbers
from picoline.adapters.pdf.pymupdf_access import check_content, locked
from picoline.adapters.pdf.signs import repair_signs
from picoline.adapters.pdf.tables import Table, find_tables
from picoline.core.messages import _
from picoline.core.ports.pages import Cell, Line, Page

_OCR_PIXELS = 2750  # along the longer side: 250 dpi on letter paper
_GLANCE_PIXELS = 1650  # enough to tell which way is up


def read_page(document: Any, number: int, scanned: bool | None) -> Page:
    """`scanned` is None for a page that has not been skimmed."""
    failure = _("Page {number} of the PDF is damaged", number=number)
    with locked(failure) as pymupdf:
        page = document[number - 1]
        try:
            check_content(page, number)
            if not (scans.is_scanned(page, scans.plain_text(pymupdf, page)) if scanned is None else scanned):
                return _read_text(pymupdf, page, number)
        finally:
            del page  # freeing it calls the library too
    return _read_scan(document, number, failure)


def upright_canvas(pymupdf: Any, page: Any) -> Canvas:
    """The frame in which a criterion's boxes are given: that of `read_page`, without a scan's zoom."""
    if not scans.is_scanned(page, scans.plain_text(pymupdf, page)):
        return Canvas(pymupdf, page, text_layer.upright_turn(page, text_layer.raw_lines(pymupdf, page)))
    from picoline.adapters.pdf import orientation, tesseract

    if not tesseract.find_language_file():
        return Canvas(pymupdf, page)
    return Canvas(
        pymupdf, page, orientation.upright_turn(*_photograph(_on_paper(pymupdf, page), _GLANCE_PIXELS))
    )


def _read_text(pymupdf: Any, page: Any, number: int) -> Page:
    text_layer.remove_declared_watermarks(page)
    raw = text_layer.raw_lines(pymupdf, page)
    turn = text_layer.upright_turn(page, raw)
    canvas = Canvas(pymupdf, page, turn)
    spans = text_layer.upright_spans(canvas, raw)
    if text_layer.is_mostly_invisible(spans) and scans.picture_share(page) > 0.3:
        canvas = _on_paper(pymupdf, page, turn)
        return _from_ocr(canvas, ocr_words.layer_words(text_layer.glyphs_of(canvas, spans)), number)
    drawings = read_drawings(canvas)
    spans = uncovered(canvas, spans, drawings.covers)
    glyphs = text_layer.glyphs_of(canvas, text_layer.seen_spans(canvas, spans, drawings.dark))
    glyphs = repair_signs(canvas, glyphs, drawings.horizontal)
    glyphs += drawn_glyphs(canvas, glyphs, drawings)
    return _laid_out(canvas, glyphs, drawings, number, ocr=False)


def _read_scan(document: Any, number: int, failure: str) -> Page:
    """Tesseract runs outside the lock, so that other threads can read meanwhile."""
    from picoline.adapters.pdf import orientation, tesseract
    from picoline.adapters.pdf.baselines import on_baselines

    with locked(failure) as pymupdf:
        glance = _photograph(_on_paper(pymupdf, document[number - 1]), _GLANCE_PIXELS)
    turn = orientation.upright_turn(*glance)
    with locked(failure) as pymupdf:
        picture, scale = _unruled_photograph(_on_paper(pymupdf, document[number - 1], turn))
    words = on_baselines(tesseract.read_words(picture, scale))
    with locked(failure) as pymupdf:
        page = _from_ocr(_on_paper(pymupdf, document[number - 1], turn), words, number)
        pymupdf.TOOLS.store_shrink(100)  # decoded pictures would fill the library's cache
        return page


def _on_paper(pymupdf: Any, page: Any, turn: int = 0) -> Canvas:
    """Every measure of layout is in points, and every picture's size follows from the canvas's."""
    return Canvas(pymupdf, page, turn, scans.paper_zoom(page))


def _photograph(canvas: Canvas, pixels: int) -> tuple[Picture, float]:
    scale = pixels / max(canvas.width, canvas.height)
    return canvas.picture(Box(0, 0, canvas.width, canvas.height), scale), scale


def _unruled_photograph(canvas: Canvas) -> tuple[Picture, float]:
    whole, scale = _photograph(canvas, _OCR_PIXELS)
    return ocr_words.without_rules(whole, scale, ocr_words.pictured_rules(canvas)), scale


def _from_ocr(canvas: Canvas, words: list[Glyph], number: int) -> Page:
    drawings = ocr_words.pictured_rules(canvas)
    words = ocr_words.without_walls(words, drawings)
    ocr_words.restore_signs(canvas, words)
    ocr_words.straighten(words, canvas.width, canvas.height)
    return _laid_out(canvas, words, drawings, number, ocr=True)


def _laid_out(canvas: Canvas, glyphs: list[Glyph], drawings: Drawings, number: int, *, ocr: bool) -> Page:
    # Rules seen in a picture are too rough to underline or strike out a word.
    pieces = pieces_of(glyphs, Drawings(vertical=drawings.vertical) if ocr else drawings)
    tables, pieces = find_tables(pieces, drawings, canvas.height)
    pieces = without_line_numbers(pieces, canvas.width)
    lines: list[Line] = []
    table = 0
    for column, content in regions_of([*pieces, *tables], canvas.height):
        if isinstance(content, Table):
            for place, members in sorted(content.cells.items()):
                lines += lines_of(members, number, column, Cell(table, *place), ocr)
            table += 1
        else:
            lines += lines_of(content, number, column, None, ocr)
    return Page(number, round(canvas.width, 2), round(canvas.height, 2), tuple(lines), ocr, canvas.zoom)
