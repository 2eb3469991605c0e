"""A document's pages, each read closely at most once and only when asked for."""

from collections.abc import Iterable
from dataclasses import replace

from picoline.core.ports.pages import Line, Page, PagedDocument
from picoline.criteria.structure.headers_and_footers import without_furniture
from picoline.criteria.structure.tables import (
    one_column_after_the_other,
    side_by_side_headings,
    with_markers_joined,
)


class Pages:
    def __init__(self, document: PagedDocument) -> None:
        self._document = document
        self.overview = document.overview()
        self.count = len(self.overview.texts)
        self.scanned = frozenset(self.overview.scanned)
        self._read: dict[int, Page] = {}
        self._bodies: dict[int, list[Line]] = {}

    def read(self, number: int) -> Page:
        if number not in self._read:
            self._read[number] = self._document.read(number)
        return self._read[number]

    def is_read(self, number: int) -> bool:
        return number in self._read

    def text(self, number: int) -> str:
        """Plain text at no cost: a scan has none until it has been read."""
        if number in self.scanned and number in self._read:
            return "\n".join(line.text for line in self._read[number].lines)
        return self.overview.texts[number - 1]

    def body(self, number: int) -> list[Line]:
        if number not in self._bodies:
            page = self.read(number)
            lines = list(page.lines)
            if self.overview.paginated:
                lines = without_furniture(page, self._neighbours(number))
                lines = one_column_after_the_other(self._carried_headings(number, lines) + lines)
            self._bodies[number] = with_markers_joined(lines)
        return self._bodies[number]

    def _neighbours(self, number: int) -> list[Page]:
        """Pages to compare with, odd and even. Those already read, or soon to be, cost nothing."""
        near = [number + step for step in (1, 2, -1, -2, 3, -3, 4, -4) if 1 <= number + step <= self.count]
        chosen = [n for n in near if n in self._read]
        unread = [n for n in near if n not in self._read and n not in self.scanned]
        chosen += unread[: max(0, 3 - len(chosen))]
        return [self.read(n) for n in chosen or (near[:1] if number in self.scanned else [])]

    def _carried_headings(self, number: int, lines: list[Line]) -> list[Line]:
        """The column headings of a side-by-side table that runs on from the page before."""
        before = self._bodies.get(number - 1)
        if not (before and lines and before[-1].cell and (cell := lines[0].cell)) or side_by_side_headings(
            lines
        ):
            return []
        top = lines[0].top
        return [
            replace(
                line,
                page=number,
                top=top - line.size,
                bottom=top,
                cell=replace(line.cell, table=cell.table, row=-1),
            )
            for line in side_by_side_headings(before) or ()
            if line.cell and line.cell.table == before[-1].cell.table
        ]


def body_lines(document: PagedDocument, page_numbers: Iterable[int]) -> list[Line]:
    """The lines of those pages in reading order, without headers, footers and page numbers."""
    pages = Pages(document)
    return [line for number in page_numbers for line in pages.body(number)]
