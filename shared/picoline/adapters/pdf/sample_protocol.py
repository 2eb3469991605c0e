"""Draws the demo's fictional protocol, with the traps of a real one.

Each line of sample_protocol.txt is a style and its fields, divided by bars. In a field, ^2^ is raised
and {page} breaks the page in mid-sentence.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from picoline.adapters.pdf.pymupdf_access import locked

_WIDTH, _HEIGHT = 612, 792
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 540, 84, 724
_SYMBOL_CODES = {"≥": "\xb3", "≤": "\xa3", "×": "\xb4", "•": "\xb7"}
_RUN = re.compile(r"\^[^^]+\^|[≥≤×•]|[^≥≤×•^]+")
_PAGE_BREAK = "{page}"
_PADDING = 5


@dataclass(frozen=True)
class _Style:
    font: str = "tiro"
    size: float = 11
    before: float = 6
    indent: float = 0
    centred: bool = False

    @property
    def leading(self) -> float:
        return self.size * 1.25


_STYLES = {
    "text": _Style(),
    "item": _Style(indent=32),
    "sub": _Style(indent=56, before=3),
    "h1": _Style("hebo", 13, before=18),
    "h2": _Style("hebo", 11.5, before=14),
    "h3": _Style("tibo", before=10),
    "title": _Style("hebo", 17, centred=True),
    "centre": _Style("hebo", 13, centred=True),
    "head": _Style("tibo", 10),
    "row": _Style(size=10),
    "margin": _Style("helv", 8),
}


def sample_protocol() -> bytes:
    """The same bytes on every call."""
    script = files(__package__).joinpath("sample_protocol.txt").read_text(encoding="utf-8")
    with locked() as pymupdf, pymupdf.open() as document:
        typesetter = _Typesetter(pymupdf)
        for line in script.splitlines():
            kind, *fields = (field.strip() for field in line.split("|"))
            typesetter.add(kind, fields)
        typesetter.draw(document)
        return bytes(document.tobytes(garbage=3, deflate=True, no_new_id=True))


class _Typesetter:
    """Lays every page out first, since the contents and the footers need the page numbers."""

    def __init__(self, pymupdf: Any) -> None:
        self._pymupdf = pymupdf
        self._fonts = {name: pymupdf.Font(name) for name in ("tiro", "tibo", "helv", "hebo", "symb")}
        self._texts: list[list[tuple[float, float, str, _Style]]] = []
        self._cells: list[list[tuple[float, float, float, float]]] = []
        self._headings: list[tuple[int, str, int]] = []
        self._contents_index = 0
        self._new_page()

    def add(self, kind: str, fields: list[str]) -> None:
        if kind == "space":
            self._y += float(fields[0])
        elif kind == "page":
            self._new_page()
        elif kind == "contents":
            self._contents_index = len(self._texts)
            self._new_page()
            self._new_page()
        elif kind in ("head", "row"):
            self._table_row(fields, _STYLES[kind])
        else:
            self._paragraph(fields[-1], _STYLES[kind], marker=fields[0] if len(fields) > 1 else "")
            if kind in ("h1", "h2"):
                self._headings.append((int(kind[1]), fields[0], len(self._texts)))

    def draw(self, document: Any) -> None:
        self._fill_contents()
        for number, (texts, cells) in enumerate(zip(self._texts, self._cells, strict=True), start=1):
            shape = document.new_page(width=_WIDTH, height=_HEIGHT).new_shape()
            origin = self._pymupdf.Point(150, 620)
            tilt = (origin, self._pymupdf.Matrix(50))
            shape.insert_text(
                origin, "FICTIONAL", fontname="hebo", fontsize=92, color=(0.93,) * 3, morph=tilt
            )
            shape.commit()  # or the watermark would cover the tables' rules
            for x, y, text, style in [*self._furniture(number), *texts]:
                for run, font, size, rise in _runs(text, style):
                    shape.insert_text(
                        (x, y - rise), _SYMBOL_CODES.get(run, run), fontname=font, fontsize=size
                    )
                    x += self._fonts[font].text_length(run, size)
            for cell in cells:
                shape.draw_rect(cell)
                shape.finish(width=0.5)
            shape.commit()
        document.set_toc([list(heading) for heading in self._headings])

    def _new_page(self) -> None:
        self._texts.append([])
        self._cells.append([])
        self._y: float = _TOP

    def _paragraph(self, text: str, style: _Style, marker: str) -> None:
        self._y += style.before
        for index, part in enumerate(text.split(_PAGE_BREAK)):
            if index:
                self._new_page()
            for row in self._wrap(part, style, _RIGHT - _LEFT - style.indent):
                if self._y + style.leading > _BOTTOM:
                    self._new_page()
                self._y += style.leading
                x = (_WIDTH - self._width(row, style)) / 2 if style.centred else _LEFT + style.indent
                if marker:
                    self._texts[-1].append((x - 22, self._y, marker, style))
                    marker = ""
                self._texts[-1].append((x, self._y, row, style))

    def _table_row(self, fields: list[str], style: _Style) -> None:
        width = (_RIGHT - _LEFT) / len(fields)
        columns = [self._wrap(field, style, width - 2 * _PADDING) for field in fields]
        follows_a_row = bool(self._cells[-1]) and self._cells[-1][-1][3] == self._y
        top = self._y if follows_a_row else self._y + 10
        self._y = top + max(map(len, columns)) * style.leading + 2 * _PADDING
        for index, rows in enumerate(columns):
            left = _LEFT + index * width
            self._cells[-1].append((left, top, left + width, self._y))
            for count, row in enumerate(rows, start=1):
                self._texts[-1].append((left + _PADDING, top + 2 + count * style.leading, row, style))

    def _fill_contents(self) -> None:
        texts, style = self._texts[self._contents_index], _STYLES["text"]
        texts.append((_LEFT, _TOP + 30, "TABLE OF CONTENTS", _STYLES["h1"]))
        for index, (level, title, page) in enumerate(self._headings):
            x, y = _LEFT + 16 * (level - 1), _TOP + 56 + 17 * index
            dots = int((_RIGHT - 18 - x - self._width(title, style)) / self._width(".", style))
            texts.append((x, y, f"{title} {'.' * dots}", style))
            texts.append((_RIGHT - self._width(str(page), style), y, str(page), style))

    def _furniture(self, number: int) -> Iterator[tuple[float, float, str, _Style]]:
        style = _STYLES["margin"]
        for y, left, right in (
            (48, "Fictagliptin, Protocol SAMPLE-201", "Amendment 2, 14 March 2025"),
            (756, "Fictional sample, not for clinical use", f"Page {number} of {len(self._texts)}"),
        ):
            yield _LEFT, y, left, style
            yield _RIGHT - self._width(right, style), y, right, style

    def _wrap(self, text: str, style: _Style, width: float) -> list[str]:
        rows: list[str] = []
        used = width
        for word in text.split():
            needed = self._width(f" {word}", style)
            if used + needed > width:
                rows.append(word)
                used = needed
            else:
                rows[-1] += f" {word}"
                used += needed
        return rows

    def _width(self, text: str, style: _Style) -> float:
        return float(
            sum(self._fonts[font].text_length(run, size) for run, font, size, _ in _runs(text, style))
        )


def _runs(text: str, style: _Style) -> Iterator[tuple[str, str, float, float]]:
    """Each run's text, font, size and rise above the baseline."""
    for run in _RUN.findall(text):
        if run.startswith("^"):
            yield run.strip("^"), style.font, style.size * 0.65, style.size * 0.38
        else:
            yield run, "symb" if run in _SYMBOL_CODES else style.font, style.size, 0
