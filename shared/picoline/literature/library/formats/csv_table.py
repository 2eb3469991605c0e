"""CSV, a row for each article."""

from collections.abc import Iterable, Iterator
from itertools import islice

from picoline.core.files.spreadsheets import MAX_CELL_LENGTH, Column, Sheet, Value, csv_bytes
from picoline.core.ports.articles import Article

_FIELDS = """pmid title retracted authors journal year publication_date volume issue pages doi pmc_id
    pubmed_url abstract mesh keywords publication_types nct_ids"""
_COLUMNS = [Column(name) for name in _FIELDS.split()]
_CUT = " [cut to fit a cell; the other formats have it whole]"


def write(articles: Iterable[Article]) -> Iterator[str]:
    header = _csv([])
    yield header
    stream = iter(articles)
    while chunk := list(islice(stream, 200)):
        yield _csv(chunk).removeprefix(header)


def _csv(articles: list[Article]) -> str:
    rows = [[_cell(getattr(article, column.title)) for column in _COLUMNS] for article in articles]
    return csv_bytes(Sheet("Library", _COLUMNS, rows)).decode()


def _cell(value: str | int | list[str] | None) -> Value:
    if isinstance(value, bool):
        return "RETRACTED" if value else ""
    text = "; ".join(value) if isinstance(value, list) else str(value or "")
    # The header has gone out by now, so a long cell cannot be given more columns.
    room = (MAX_CELL_LENGTH - 1) // (2 if not text.isascii() and max(text) > "\uffff" else 1)
    return text if len(text) <= room else text[: room - len(_CUT)] + _CUT
