"""What a library keeps in the store."""

from datetime import datetime

from picoline.core.ports.articles import Article
from picoline.core.storage import Record, newest_first


def numbered(number: int) -> str:
    return f"{number:010d}"


class _Numerous(Record):
    def fields_json(self) -> str:
        # Several times as fast, and the same for a record without floats.
        return self.model_dump_json(round_trip=True)


class Totals(Record):
    """Part of every commit, so that writers take turns and the change feed has no gaps."""

    KIND = "library"

    id: str = "totals"
    count: int = 0
    last_entry: int = 0
    last_revision: int = 0


class Entry(_Numerous):
    """An article. Ids count up in the order of arrival and are never used twice."""

    KIND = "library_entry"

    article: Article
    source: str
    """Where it first came from."""
    keys: list[str]


class Lookup(_Numerous):
    """The entries that have one PMID, one DOI, or one title and year."""

    KIND = "library_lookup"

    entries: list[str]


class Revision(Record):
    """The entries that one commit added, changed or removed."""

    KIND = "library_revision"

    entries: list[str]


class Import(Record):
    """One line of the search log. `read` is `added` + `duplicates` + `skipped`."""

    KIND = "library_import"

    source: str
    at: datetime
    read: int = 0
    added: int = 0
    duplicates: int = 0
    skipped: int = 0
    finished: bool = False

    def order(self) -> str:
        return f"{newest_first(self.at)}-{self.id}"
