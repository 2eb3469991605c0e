"""One index file for each project: opened, caught up, and made again when it cannot be used."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from picoline.adapters.local.fulltext.tables import Tables
from picoline.core.errors import InputError, ServiceError
from picoline.core.messages import _
from picoline.core.ports.fulltext import FORMAT, Feed, Index, StaleIndexError, T

log = logging.getLogger(__name__)

FILE_NAME = "fulltext.db"
_WAIT_SECONDS = 300
"""Another search may be indexing a large import."""
_ATTEMPTS = 3
# A missing table is a plain SQLITE_ERROR.
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_REMOVED_MEANWHILE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


class SqliteFullText:
    def __init__(self, root: Path, *, most_files: int | None = None) -> None:
        """With `most_files`, the indexes that were used longest ago are removed."""
        self._root = root
        self._most_files = most_files

    def read(self, project_id: str, feed: Feed, use: Callable[[Index], T]) -> T:
        if not project_id.replace("-", "").replace("_", "").isalnum():
            raise InputError(_("That is not a project's id."))
        path = self._root / project_id / FILE_NAME
        for _attempt in range(_ATTEMPTS):
            identity = self._prepare(path)
            try:
                return _read(path, feed, use)
            except (sqlite3.DatabaseError, StaleIndexError) as error:
                failure = error
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
                if code in _DAMAGED:
                    log.warning("The search index is being made again: %s.", error)
                    _discard(path, identity)
                elif code not in _REMOVED_MEANWHILE:
                    break
        raise ServiceError(
            _("The library's search index cannot be used: {cause}.", cause=failure)
        ) from failure

    def _prepare(self, path: Path) -> os.stat_result:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing a descriptor of our own would drop other threads' locks, so only SQLite opens it.
            sqlite3.connect(path).close()
            identity = path.stat()
            if self._most_files:
                os.utime(path)
                others = [other for other in self._root.glob(f"*/{FILE_NAME}") if other != path]
                for old in sorted(others, key=_last_used, reverse=True)[self._most_files - 1 :]:
                    old.unlink(missing_ok=True)
        except (OSError, sqlite3.Error) as error:
            raise ServiceError(
                _("The folder of the library's search index cannot be used: {cause}.", cause=error)
            ) from error
        return identity


def _read(path: Path, feed: Feed, use: Callable[[Index], T]) -> T:
    with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
        tables = Tables(database)
        if tables.format() not in (0, FORMAT):
            raise StaleIndexError(_("it is from another version of Picoline"))
        if not tables.format():
            database.execute("BEGIN IMMEDIATE")
            if not tables.format():
                tables.create()
            database.execute("COMMIT")
        _catch_up(database, tables, feed)
        database.execute("BEGIN")
        return use(tables)


def _catch_up(database: sqlite3.Connection, tables: Tables, feed: Feed) -> None:
    cursor = tables.cursor()
    updates = feed(cursor)
    if first := next(updates, None):
        database.execute("BEGIN IMMEDIATE")
        # Someone else may have caught up while this search waited for the lock.
        latest = tables.cursor()
        tables.apply(chain([first], updates) if latest == cursor else feed(latest))
        database.execute("COMMIT")


def _discard(path: Path, damaged: os.stat_result) -> None:
    """Unless someone else has already replaced it."""
    with suppress(FileNotFoundError):
        if os.path.samestat(path.stat(), damaged):
            path.unlink()


def _last_used(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except FileNotFoundError:
        return 0
