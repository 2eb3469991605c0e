"""The formats that articles are exported in."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from picoline.core.ports.articles import Article
from picoline.literature.library.formats import bibtex, csv_table, json_records, nbib, ris


class Format(NamedTuple):
    extension: str
    media_type: str
    write: Callable[[Iterable[Article]], Iterator[str]]


FORMATS = {
    "ris": Format("ris", "application/x-research-info-systems", partial(map, ris.write)),
    "nbib": Format("nbib", "application/nbib", partial(map, nbib.write)),
    "csv": Format("csv", "text/csv", csv_table.write),
    "bibtex": Format("bib", "application/x-bibtex", bibtex.write),
    "json": Format("json", "application/json", json_records.write),
}


def export(articles: Iterable[Article], format_name: str) -> Iterator[bytes]:
    """The file in UTF-8, a piece at a time."""
    return (piece.encode() for piece in FORMATS[format_name].write(articles))
