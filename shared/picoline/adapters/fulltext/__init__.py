"""The full-text port on SQLite's FTS5."""

from picoline.adapters.fulltext.files import SqliteFullText

__all__ = ["SqliteFullText"]
