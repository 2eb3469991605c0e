from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from picoline.adapters.pdf.library import locked
from picoline.ports.pages import Bookmark, Highlight, Line, Overview, Page, PagedDocument, Word

_SIGNS = {0xF0B3: "≥", 0xF0A3: "≤", 0xF0B4: "×", 0xF0B7: "•", 0xF06D: "µ", 0xF0B1: "±", 0xF0A7: "•"}
_SIGNS |= {0xF000 + code: chr(code) for code in range(32, 64)}


class _Document:
    def __init__(self, document: Any) -> None:
        self._document = document

    def overview(self) -> Overview:
        with locked():
            marks = tuple(Bookmark(*entry) for entry in self._document.get_toc())
            return Overview(tuple(page.get_text() for page in self._document), bookmarks=marks)

    def read(self, number: int) -> Page:
        with locked():
            page = self._document[number - 1]
            rows: list[list[Any]] = []
            for word in sorted(page.get_text("words"), key=lambda w: w[1] + w[3]):
                if rows and abs(rows[-1][0][1] + rows[-1][0][3] - word[1] - word[3]) < 10:
                    rows[-1].append(word)
                else:
                    rows.append([word])
            lines = []
            for row in rows:
                words = tuple(Word(w[4].translate(_SIGNS), w[0], w[2]) for w in sorted(row))
                lines.append(Line(number, words, row[-1][1], row[-1][3], (row[-1][3] - row[-1][1]) / 1.15))
            return Page(number, page.rect.width, page.rect.height, tuple(lines))


class PyMuPdfReader:
    version = "0"

    @contextmanager
    def open(self, content: bytes) -> Iterator[PagedDocument]:
        with locked() as pymupdf:
            document = pymupdf.open(stream=content, filetype="pdf")
        yield _Document(document)

    def highlight(self, content: bytes, highlights: Sequence[Highlight]) -> bytes:
        raise NotImplementedError
