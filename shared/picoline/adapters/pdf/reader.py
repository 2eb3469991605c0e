"""The PdfReader port on PyMuPDF."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby
from typing import Any

from picoline.adapters.pdf import scans
from picoline.adapters.pdf.close_read import read_page, upright_canvas
from picoline.adapters.pdf.pymupdf_access import locked, open_checked
from picoline.core.messages import _
from picoline.core.ports.pages import (
    Bookmark,
    Highlight,
    Overview,
    Page,
    PagedDocument,
    PageImage,
    PdfPart,
    check_page,
)

_REVISION = 7  # raise it whenever the same bytes would be read differently
_PAGES_PER_CACHE = 250
_IMAGE_PIXELS = 1600  # along the longer side


class PyMuPdfReader:
    @cached_property
    def version(self) -> str:
        from importlib import metadata  # Slow to load, and reading does not need it.

        return f"{_REVISION}-pymupdf-{metadata.version('pymupdf')}"

    @contextmanager
    def open(self, content: bytes) -> Iterator[PagedDocument]:
        with _opened(content) as document:
            yield _Document(document)

    def highlight(self, content: bytes, highlights: Sequence[Highlight]) -> bytes:
        with _opened(content) as document, locked(_("The PDF could not be highlighted")) as pymupdf:
            ordered = sorted((mark for mark in highlights if mark.rectangles), key=lambda mark: mark.page)
            for number, marks in groupby(ordered, key=lambda mark: mark.page):
                check_page(number, document.page_count)
                _annotate(pymupdf, document[number - 1], list(marks))
            return bytes(document.tobytes(deflate=True, encryption=pymupdf.PDF_ENCRYPT_KEEP))

    def cut(self, content: bytes) -> Iterator[PdfPart]:
        from picoline.adapters.pdf.parts import parts_of

        with _opened(content) as document:
            yield from parts_of(document, len(content))

    def render(self, content: bytes, number: int, *, first: int = 1) -> PageImage:
        with (
            _opened(content) as document,
            locked(_("Page {number} of the PDF is damaged", number=number)) as pymupdf,
        ):
            check_page(number - first + 1, document.page_count)
            image = _image(pymupdf, document[number - first], document.page_count)
            pymupdf.TOOLS.store_shrink(100)  # decoded pictures would fill the library's cache
            return image


class _Document:
    def __init__(self, document: Any) -> None:
        self._document = document
        with locked():
            self._count: int = document.page_count
        self._scanned: dict[int, bool] = {}

    def overview(self) -> Overview:
        texts = []
        for number in range(1, self._count + 1):
            with locked(_("Page {number} of the PDF is damaged", number=number)) as pymupdf:
                text, self._scanned[number] = _skim(pymupdf, self._document[number - 1])
                texts.append(text)
                if number % _PAGES_PER_CACHE == 0:
                    pymupdf.TOOLS.store_shrink(100)
        with locked():
            contents = self._document.get_toc()
            title = (self._document.metadata or {}).get("title") or ""
        return Overview(
            texts=tuple(texts),
            scanned=tuple(number for number, scanned in self._scanned.items() if scanned),
            bookmarks=tuple(
                Bookmark(level, _tidy(name), page)
                for level, name, page in contents
                if 1 <= page <= self._count
            ),
            title=_tidy(title),
        )

    def read(self, number: int) -> Page:
        check_page(number, self._count)
        return read_page(self._document, number, self._scanned.get(number))


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    document = open_checked(content)
    try:
        yield document
    finally:
        with locked():
            document.close()


def _skim(pymupdf: Any, page: Any) -> tuple[str, bool]:
    text = scans.plain_text(pymupdf, page)
    return text, scans.is_scanned(page, text)


def _tidy(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().replace("\0", "").split())


def _annotate(pymupdf: Any, page: Any, marks: list[Highlight]) -> None:
    canvas = upright_canvas(pymupdf, page)
    for mark in marks:
        annotation = page.add_highlight_annot([canvas.quad_in_file(box) for box in mark.rectangles])
        annotation.set_colors(stroke=mark.color)
        annotation.set_info(title=mark.title, content=mark.note)
        annotation.update()


def _image(pymupdf: Any, page: Any, page_count: int) -> PageImage:
    canvas = upright_canvas(pymupdf, page)
    png = canvas.png(_IMAGE_PIXELS / max(canvas.width, canvas.height))
    return PageImage(png, round(canvas.width, 2), round(canvas.height, 2), page_count)
