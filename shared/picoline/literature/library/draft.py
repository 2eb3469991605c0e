"""One commit to a library, worked out in memory."""

from collections.abc import Iterable

from picoline.core.ports.articles import Article
from picoline.core.storage import Record, Records
from picoline.literature.library.duplicates import Keys, may_be_same, merged
from picoline.literature.library.stored import Entry, Lookup, Revision, Totals, numbered

# Bounds the work on a title or DOI that thousands of different articles share.
_MOST_NAMESAKES = 20


def size_of(article: Article) -> int:
    return len(Article.__pydantic_serializer__.to_json(article))


class Draft:
    def __init__(self, records: Records, project_id: str) -> None:
        self._records = records
        self._space = project_id
        # Read first: whatever changes after this fails the commit.
        self._totals = records.get_or_new(Totals, project_id, "totals")
        self._lookups: dict[str, Lookup | None] = {}
        self._entries: dict[str, Entry] = {}
        self._stored: set[str] = set()
        self._changed: dict[str, Entry] = {}
        self._relinked: dict[str, Lookup] = {}
        self.size = 0
        """Bytes of the articles to be written."""

    def load(self, keys: Iterable[str]) -> None:
        wanted = [key for key in dict.fromkeys(keys) if key not in self._lookups]
        lookups = self._records.get_many(Lookup, self._space, wanted)
        self._lookups.update(zip(wanted, lookups, strict=True))
        self._stored.update(lookup.id for lookup in lookups if lookup)
        ids = {each for lookup in lookups if lookup for each in lookup.entries} - self._stored
        for entry in filter(None, self._records.get_many(Entry, self._space, sorted(ids))):
            self._entries[entry.id] = entry
            self._stored.add(entry.id)

    def add(self, article: Article, keys: Keys, size: int, source: str) -> Article | None:
        """Returns the article that this one duplicates, if there is one."""
        entry = self._absorb_matches(article, keys)
        if entry is None:
            self._totals.count += 1
            self._totals.last_entry += 1
            entry_id = numbered(self._totals.last_entry)
            entry = Entry(space=self._space, id=entry_id, article=article, source=source, keys=[])
            self._entries[entry_id] = self._changed[entry_id] = entry
            self.size += size
            self._link(entry, filter(None, keys))
            return None
        return entry.article

    def remove(self, entry: Entry) -> None:
        self.load(entry.keys)
        for key in entry.keys:
            if (lookup := self._lookups[key]) and entry.id in lookup.entries:
                lookup.entries.remove(entry.id)
                self._relinked[key] = lookup
        self._entries.pop(entry.id, None)
        self._changed[entry.id] = entry
        self._totals.count -= 1

    def commit(self, *also: Record) -> None:
        puts: list[Record] = [self._totals, *also]
        deletes: list[Record] = []
        if self._changed:
            self._totals.last_revision += 1
            number = numbered(self._totals.last_revision)
            puts.append(Revision(space=self._space, id=number, entries=list(self._changed)))
        puts += [entry for entry in self._changed.values() if entry.id in self._entries]
        puts += [lookup for lookup in self._relinked.values() if lookup.entries]
        deletes += [entry for entry in self._changed.values() if entry.id not in self._entries]
        deletes += [lookup for lookup in self._relinked.values() if not lookup.entries]
        self._records.commit(*puts, delete=[record for record in deletes if record.id in self._stored])

    def _absorb_matches(self, article: Article, keys: Keys) -> Entry | None:
        """A record with a PMID and a DOI can show that two entries, one with each, are one article."""
        kept = None
        for key in filter(None, keys):
            match = self._match(key, kept.article if kept else article, article)
            if match is None or match is kept:
                continue
            if kept is None:
                kept = match
            else:
                self.remove(match)
                self._fill(kept, match.article)
                self._link(kept, match.keys)
            self._fill(kept, article)
        if kept:
            self._link(kept, filter(None, keys))
        return kept

    def _match(self, key: str, known: Article, newcomer: Article) -> Entry | None:
        lookup = self._lookups[key]
        if lookup is None:
            return None
        entries = [self._entries[each] for each in lookup.entries if each in self._entries]
        fitting = [entry for entry in entries if may_be_same(entry.article, known)]
        return max(fitting, key=lambda entry: _agreement(entry.article, newcomer), default=None)

    def _fill(self, entry: Entry, article: Article) -> None:
        if (filled := merged(entry.article, article)) is not entry.article:
            entry.article = filled
            self._touch(entry)

    def _touch(self, entry: Entry) -> None:
        self._changed[entry.id] = entry
        self.size += size_of(entry.article)

    def _link(self, entry: Entry, keys: Iterable[str]) -> None:
        for key in keys:
            lookup = self._lookups[key] or Lookup(space=self._space, id=key, entries=[])
            if key in entry.keys or len(lookup.entries) >= _MOST_NAMESAKES:
                continue
            lookup.entries.append(entry.id)
            entry.keys.append(key)
            self._lookups[key] = self._relinked[key] = lookup
            if entry.id not in self._changed:
                self._touch(entry)


def _agreement(one: Article, other: Article) -> int:
    return sum(getattr(one, name) == getattr(other, name) for name in ("pmid", "title", "journal", "pages"))
