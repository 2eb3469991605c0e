"""Adding, reading and following a project's articles."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from picoline.core.errors import InputError, PicolineError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.storage import Listing, Records, now, retry_on_conflict
from picoline.literature.library.draft import Draft, size_of
from picoline.literature.library.duplicates import Keys, keys_of, pmid_key, titles_disagree
from picoline.literature.library.stored import Entry, Import, Lookup, Revision, Totals, numbered

MAX_ARTICLE_BYTES = 800_000
_CHUNK = 500
# The last article may pass this by twice its own limit, and Firestore takes 4 MB.
_COMMIT_BYTES = 1_500_000
_MOST_WARNINGS = 50
# An import may have to wait for another that is long.
_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Added:
    added: int
    duplicates: int
    warnings: list[str] = field(default_factory=list)


class Change(NamedTuple):
    cursor: str
    """Sorts after every earlier one. Pass it as `after` to go on from here."""
    id: str
    article: Article | None
    """As it stands now; None once it is removed."""


class _Arrival(NamedTuple):
    article: Article
    keys: Keys
    size: int


class Library:
    def __init__(self, records: Records) -> None:
        self._records = records

    def add(self, project_id: str, articles: Iterable[Article], *, source: str) -> Added:
        """Safe to repeat. If `articles` fails part of the way, what it gave until then is kept."""
        log = Import(space=project_id, id=uuid.uuid4().hex, source=source, at=now())
        waiting: list[_Arrival] = []
        warnings: list[str] = []
        stream = iter(articles)
        while True:
            try:
                article = next(stream, None)
            except PicolineError as error:
                log = self._store(log, waiting, warnings) if waiting else log
                if isinstance(error, InputError) and log.read:
                    error.args = (_with_what_is_kept(error, log),)
                raise
            if article is None:
                break
            waiting.append(_Arrival(article, keys_of(article), size_of(article)))
            if len(waiting) == _CHUNK:
                log, waiting = self._store(log, waiting, warnings), []
        log = self._store(log, waiting, warnings, last=True)
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS:] = [_("Further warnings are left out.")]
        return Added(log.added, log.duplicates, warnings)

    def get_many(self, project_id: str, ids: Sequence[str]) -> list[Article | None]:
        return [
            entry.article if entry else None
            for start in range(0, len(ids), _CHUNK)
            for entry in self._records.get_many(Entry, project_id, ids[start : start + _CHUNK])
        ]

    def entry(self, project_id: str, entry_id: str) -> Entry:
        return self._records.require(Entry, project_id, entry_id, _("Article not found"))

    def by_pmids(self, project_id: str, pmids: Sequence[str]) -> list[Article | None]:
        """In the order asked, with None for a PMID that is not held."""
        lookups = self._records.get_many(Lookup, project_id, [pmid_key(pmid) for pmid in pmids])
        found = iter(self.get_many(project_id, [lookup.entries[0] for lookup in lookups if lookup]))
        return [next(found) if lookup else None for lookup in lookups]

    def page(self, project_id: str, *, after: str | None = None, limit: int = 50) -> Listing[Entry]:
        """Oldest first."""
        return self._records.page(Entry, project_id, after=after, limit=limit)

    def all(self, project_id: str) -> Iterator[Article]:
        return (entry.article for entry in self.entries(project_id))

    def entries(self, project_id: str) -> Iterator[Entry]:
        return self._records.all(Entry, project_id)

    def count(self, project_id: str) -> int:
        return self._records.get_or_new(Totals, project_id, "totals").count

    @retry_on_conflict
    def remove(self, project_id: str, entry_id: str) -> None:
        draft = Draft(self._records, project_id)
        draft.remove(self.entry(project_id, entry_id))
        draft.commit()

    def changes(self, project_id: str, after: str | None = None) -> Iterator[Change]:
        """Every change since the cursor `after`, in order. An id comes again each time it changes."""
        done, _, into_next = (after or "").partition(".")
        position, skip = done or None, int(into_next or 0)
        while True:
            listing = self._records.page(Revision, project_id, after=position, limit=20)
            for revision in listing.records:
                ids, before = revision.entries[skip:], numbered(int(revision.id) - 1)
                pairs = zip(ids, self.get_many(project_id, ids), strict=True)
                for place, (entry_id, article) in enumerate(pairs, start=skip + 1):
                    is_last = place == len(revision.entries)
                    yield Change(revision.id if is_last else f"{before}.{place:05d}", entry_id, article)
                skip = 0
            if (position := listing.next_after) is None:
                return

    def has_changes(self, project_id: str, after: str | None) -> bool:
        """Whether `changes` would yield anything, without reading an article."""
        done = (after or "").partition(".")[0]
        return bool(self._records.page(Revision, project_id, after=done or None, limit=1).records)

    def imports(self, project_id: str) -> list[Import]:
        """Oldest first."""
        return list(self._records.all(Import, project_id))[::-1]

    def imports_page(self, project_id: str, *, after: str | None, limit: int) -> Listing[Import]:
        """Newest first."""
        return self._records.page(Import, project_id, after=after, limit=limit)

    def _store(self, log: Import, waiting: list[_Arrival], warnings: list[str], last: bool = False) -> Import:
        commit = retry_on_conflict(self._commit, seconds=_PATIENCE_SECONDS)
        while True:
            log, waiting, notes = commit(log, waiting, last)
            warnings += notes[: _MOST_WARNINGS + 1 - len(warnings)]
            if not waiting:
                return log

    def _commit(
        self, before: Import, waiting: list[_Arrival], last: bool
    ) -> tuple[Import, list[_Arrival], list[str]]:
        """Stores as many as fit in one commit, and returns the log, the rest and the warnings."""
        log, notes = before.model_copy(), []
        draft = Draft(self._records, log.space)
        draft.load(key for arrival in waiting for key in arrival.keys if key)
        for article, keys, size in waiting:
            if draft.size > _COMMIT_BYTES:
                break
            log.read += 1
            if size > MAX_ARTICLE_BYTES:
                log.skipped += 1
                notes.append(
                    _(
                        "{article} was left out: it is over {most} KB.",
                        article=_named(article),
                        most=MAX_ARTICLE_BYTES // 1000,
                    )
                )
            elif held := draft.add(article, keys, size, log.source):
                log.duplicates += 1
                if titles_disagree(held, article):
                    notes.append(
                        _(
                            "{article} was merged into {held}: the titles differ, "
                            "but the PMID or DOI is the same.",
                            article=_named(article),
                            held=_named(held),
                        )
                    )
            else:
                log.added += 1
        rest = waiting[log.read - before.read :]
        log.finished = last and not rest
        draft.commit(log)
        return log, rest, notes


def _named(article: Article) -> str:
    return f'"{article.title[:80]}"' + (f" (PMID {article.pmid})" if article.pmid else "")


def _with_what_is_kept(error: InputError, log: Import) -> str:
    return _(
        "{reason} What came before that is kept: {added:,} added, {duplicates:,} "
        "already there. Adding the whole file again is safe.",
        reason=error,
        added=log.added,
        duplicates=log.duplicates,
    )


def entry_ids(records: Records, project_id: str, articles: Sequence[Article]) -> list[str | None]:
    """In the order asked, with None where no entry holds exactly that article."""
    keys = sorted({key for article in articles for key in keys_of(article) if key})
    lookups = filter(None, records.get_many(Lookup, project_id, keys))
    ids = sorted({each for lookup in lookups for each in lookup.entries})
    held = {_content(entry.article): entry.id for entry in records.get_many(Entry, project_id, ids) if entry}
    return [held.get(_content(article)) for article in articles]


def _content(article: Article) -> str:
    return article.model_dump_json(include=set(Article.model_fields))
