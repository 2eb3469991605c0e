"""The library's changes, as updates to its index."""

import json
import zlib
from collections.abc import Iterator

from picoline.literature.library import Library
from picoline.literature.search.entries import entry
from picoline.ports.articles import Article
from picoline.ports.fulltext import StaleIndexError, Update


def updates(library: Library, project_id: str, after: str | None) -> Iterator[Update]:
    """The last change is read again: a store that was reset or restored no longer has it."""
    before, last, fingerprint = json.loads(after) if after else (None, None, None)
    changes = library.changes(project_id, before)
    differing = None
    if after:
        again = next(changes, None)
        if again is None or again.cursor != last:
            raise StaleIndexError("it is ahead of the library")
        differing = again.id if _fingerprint(again.article) != fingerprint else None
    for change in changes:
        cursor = json.dumps([last, change.cursor, _fingerprint(change.article)])
        yield Update(cursor, change.id, entry(change.article) if change.article else None)
        last = change.cursor
        # A later change to the same article explains the difference.
        differing = None if change.id == differing else differing
    if differing:
        raise StaleIndexError("it was made from another library")


def _fingerprint(article: Article | None) -> int:
    return zlib.crc32(json.dumps([article.pmid, article.title]).encode()) if article else 0
