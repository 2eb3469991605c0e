"""The tables of one index, and the questions that they answer."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from picoline.core.ports.fulltext import FORMAT, Column, Phrase, Update

_PHRASES_AT_ONCE = 100
_IN_ROWS = "IN (SELECT value FROM json_each(?))"
_INSERT = f"INSERT INTO words (rowid, {', '.join(Column)}) VALUES (?{', ?' * len(Column)})"
_SCHEMA = (
    "CREATE TABLE place (cursor TEXT)",
    "INSERT INTO place VALUES (NULL)",
    "CREATE TABLE records (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, pmid TEXT, published TEXT)",
    # The words arrive already cut, so the tokenizer only has to split at spaces.
    f"CREATE VIRTUAL TABLE words USING fts5({', '.join(Column)},"
    " tokenize = \"ascii tokenchars '_'\", columnsize = 0)",
    f"PRAGMA user_version = {FORMAT}",
)


class Tables:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def format(self) -> int:
        """0 for a new file."""
        return int(self._one("PRAGMA user_version"))

    def create(self) -> None:
        for statement in _SCHEMA:
            self._database.execute(statement)

    def cursor(self) -> str | None:
        return self._one("SELECT cursor FROM place") or None

    def apply(self, updates: Iterable[Update]) -> None:
        execute, update = self._database.execute, None
        for update in updates:
            if old := execute("SELECT row FROM records WHERE id = ?", (update.id,)).fetchone():
                execute("DELETE FROM records WHERE row = ?", old)
                execute("DELETE FROM words WHERE rowid = ?", old)
            if entry := update.entry:
                added = execute(
                    "INSERT INTO records VALUES (NULL, ?, ?, ?)", (update.id, entry.pmid, entry.published)
                )
                execute(_INSERT, (added.lastrowid, *(entry.texts[column] for column in Column)))
        if update:
            execute("UPDATE place SET cursor = ?", (update.cursor,))

    def size(self) -> int:
        return int(self._one("SELECT count(*) FROM records"))

    def rows(self) -> set[int]:
        return self._set("SELECT row FROM records")

    def having(self, phrases: Iterable[Phrase], columns: Iterable[Column]) -> set[int]:
        written = [" + ".join(map(_quoted, phrase)) for phrase in phrases if phrase]
        names = " ".join(map(Column, columns))
        found: set[int] = set()
        for start in range(0, len(written) if names else 0, _PHRASES_AT_ONCE):
            either = " OR ".join(written[start : start + _PHRASES_AT_ONCE])
            found |= self._set("SELECT rowid FROM words WHERE words MATCH ?", f"{{{names}}}: ({either})")
        return found

    def published(self, start: str, end: str) -> set[int]:
        return self._set("SELECT row FROM records WHERE published BETWEEN ? AND ?", start, end)

    def texts(self, rows: Iterable[int], columns: Sequence[Column]) -> Iterator[tuple[int, list[str]]]:
        query = f"SELECT rowid, {', '.join(map(Column, columns))} FROM words WHERE rowid {_IN_ROWS}"
        return ((row, texts) for row, *texts in self._database.execute(query, (json.dumps(sorted(rows)),)))

    def ids(self, rows: Sequence[int]) -> list[str]:
        ids = dict(
            self._database.execute(f"SELECT row, id FROM records WHERE row {_IN_ROWS}", (json.dumps(rows),))
        )
        return [ids[row] for row in rows]

    def pmids(self, rows: Iterable[int]) -> set[str]:
        return self._set(
            f"SELECT pmid FROM records WHERE pmid NOT NULL AND row {_IN_ROWS}", json.dumps(list(rows))
        )

    def _one(self, query: str) -> Any:
        return self._database.execute(query).fetchone()[0]

    def _set(self, query: str, *values: str) -> set[Any]:
        return {value for (value,) in self._database.execute(query, values)}


def _quoted(word: str) -> str:
    """Inside quotes, nothing is FTS5 syntax."""
    return '"' + word.removesuffix("*").replace('"', '""') + '"' + "*" * word.endswith("*")
