"""The rows of a CSV or XLSX file, read in memory."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from picoline.core.errors import InputError, PicolineError, TooLargeError
from picoline.core.files.decoding import decode_text
from picoline.core.messages import _
from picoline.studied.feasibility.records import MAX_BYTES, MAX_MEGABYTES, MAX_ROWS

Cell = str | float
"""A workbook's own number needs no reading."""
MAX_UNZIPPED_MEGABYTES = 150
MAX_CELLS = 10_000_000
_MOST_SHEETS = 50


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[list[Cell]]
    """Empty ones too, so that each keeps its number."""
    name: str | None = None
    delimiter: str | None = None
    stated_rows: int = 0


def sheets_in(content: bytes) -> tuple[list[Sheet], list[str]]:
    """A workbook's visible sheets, or a text as each delimiter would cut it. With warnings."""
    if len(content) > MAX_BYTES:
        raise TooLargeError(_("The file is too large: the limit is {most} MB.", most=MAX_MEGABYTES))
    if content.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in content:
        with _readable_workbook():
            return _worksheets(content), []
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(_("This kind of file cannot be read. Save it as CSV or XLSX, without a password."))
    decoded = decode_text(content)
    return [Sheet(_records(decoded.text, mark), delimiter=mark) for mark in "\t;,|"], decoded.warnings


def too_many_rows() -> TooLargeError:
    return TooLargeError(
        _(
            "The limit is {rows:,} rows and {cells:,} cells, empty ones included. Split the file.",
            rows=MAX_ROWS,
            cells=MAX_CELLS,
        )
    )


def _records(text: str, delimiter: str) -> Iterator[list[Any]]:
    # Strict, or a quotation mark left open would swallow the patients below it.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error:
        problem = _("A quotation mark in or above line {line:d} is out of place.", line=reader.line_num)
        raise InputError(problem) from None


@contextmanager
def _readable_workbook() -> Iterator[None]:
    """A damaged workbook fails in any of a dozen ways, whose messages may quote a cell."""
    try:
        yield
    except PicolineError:
        raise
    except Exception:  # noqa: BLE001
        raise InputError(_("The workbook is damaged. Save it again, as XLSX or CSV.")) from None


def _worksheets(content: bytes) -> list[Sheet]:
    import openpyxl

    # Its warnings quote cells, and go to the log.
    warnings.filterwarnings("ignore", module="openpyxl")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_MEGABYTES * 1024 * 1024:
            raise TooLargeError(
                _("The workbook unzips to more than {most} MB. Save it as CSV.", most=MAX_UNZIPPED_MEGABYTES)
            )
        # A program that writes formulas without working them out saves 0 for each, and sets this.
        is_stale = re.search(rb'fullCalcOnLoad="(?:1|true)"', archive.read("xl/workbook.xml"))
    book = openpyxl.load_workbook(
        io.BytesIO(content), read_only=True, data_only=not is_stale, keep_links=False
    )
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:_MOST_SHEETS]
    return [Sheet(_rows(sheet), sheet.title, stated_rows=sheet.max_row or 0) for sheet in visible]


def _rows(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # Some programs state too few rows.
    with _readable_workbook():
        for row in sheet.iter_rows():
            yield list(map(_cell, row))


def _cell(cell: Any) -> Cell:
    if cell.value is None:
        return ""
    if cell.data_type != "n":
        return "=" if cell.data_type == "f" else str(cell.value)
    # 35% is kept as 0.35. A sign in quotes or after a backslash is only a label.
    if "%" in (shown := cell.number_format) and "%" in re.sub(r'"[^"]*"|\\.', "", shown):
        return f"{cell.value * 100:.10f}%"
    return float(f"{cell.value:.15g}")
