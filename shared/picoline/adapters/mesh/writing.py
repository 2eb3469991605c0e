"""Turns records into an index file."""

import os
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from picoline.adapters.mesh import layout
from picoline.adapters.mesh.everyday import FUNCTION_WORDS, OTHER_MEANINGS
from picoline.adapters.mesh.layout import SCHEMA, Rank, Record, Records, Use
from picoline.core.fingerprint import fingerprint
from picoline.language import folding

_LONGEST_SUPPLEMENTARY_NAME = 80


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch file that takes the path's place only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_index(records: Records, path: Path, about: Mapping[str, str]) -> None:
    numbered = list(enumerate(sorted(records.values(), key=lambda r: (not r.is_descriptor, r.id))))
    name_rows = _name_rows(numbered)
    tables: dict[str, Iterable[tuple[object, ...]]] = {
        "about": {**about, "format": fingerprint(*layout.KEYED_BY)}.items(),
        "concepts": (_concept_row(n, r) for n, r in numbered),
        "names": name_rows,
        "trees": ((tree, n) for n, r in numbered if r.is_descriptor for tree in r.trees),
        "filed": ((parent, n) for n, r in numbered for parent in r.parents),
        "actions": ((action, n) for n, r in numbered for action in r.actions),
        "words": _word_rows(name_rows, descriptors=sum(r.is_descriptor for r in records.values())),
        "czech": (
            (layout.czech_key(form), min(place, 1), n)
            for n, r in numbered
            for place, name in enumerate(r.czech)
            for form in (name, layout.natural_order(name))
        ),
    }
    with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;" + SCHEMA)
        for table, rows in tables.items():
            if ordered := sorted(rows):
                marks = ",".join("?" * len(ordered[0]))
                database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", ordered)
        database.commit()


def _concept_row(number: int, record: Record) -> tuple[object, ...]:
    lists = (record.parents, record.actions, record.entry_terms, record.synonyms, record.czech)
    joined = ("|".join(item.replace("|", " ") for item in items) for items in lists)
    return number, record.id, record.heading, "|".join(record.trees), record.is_medicine, *joined


def _name_rows(numbered: list[tuple[int, Record]]) -> list[tuple[str, int, int, str, int]]:
    ordinary = ordinary_words(record for _, record in numbered)
    rows = []
    for number, record in numbered:
        seen = set()
        for rank, name in _ranked_names(record):
            for key in layout.keys(name):
                use = _use(name, key, rank, ordinary)
                if key and (key, use) not in seen:
                    seen.add((key, use))
                    rows.append((key, int(rank), number, name, int(use)))
    return rows


def _ranked_names(record: Record) -> Iterator[tuple[Rank, str]]:
    if record.is_descriptor:
        yield Rank.HEADING, record.heading
        yield from ((Rank.ENTRY_TERM, name) for name in record.entry_terms)
    else:
        yield Rank.SUPPLEMENTARY_HEADING, record.heading
        short = (name for name in record.entry_terms if len(name) <= _LONGEST_SUPPLEMENTARY_NAME)
        yield from ((Rank.SUPPLEMENTARY_ENTRY_TERM, name) for name in short)
    yield from ((Rank.SYNONYM, name) for name in record.synonyms)


def ordinary_words(records: Iterable[Record]) -> set[str]:
    """Stands in for a dictionary: the words of descriptors that are not chemicals or organisms."""
    written = {
        word
        for record in records
        if record.is_descriptor and not record.is_under("D", "B")
        for name in (record.heading, *record.entry_terms)
        for word in folding.NAME_PART.findall(name)
    }
    return {folding.key(word) for word in written if word[-1].islower()} | OTHER_MEANINGS | FUNCTION_WORDS


def _use(name: str, key: str, rank: Rank, ordinary: set[str]) -> Use:
    words = key.split()
    if all(word in FUNCTION_WORDS or word.isdigit() or len(word) == 1 for word in words):
        return Use.AS_WRITTEN if name.isupper() and name.isalpha() and len(name) > 2 else Use.NEVER
    if len(name) <= 2:
        return Use.NEVER
    if len(words) == 1 and name.isupper():
        is_clear = words[0] not in ordinary and (len(name) > 3 or rank == Rank.HEADING)
        is_clear &= rank <= Rank.ENTRY_TERM or not name.isalpha()
        return Use.ALWAYS if is_clear else Use.AS_WRITTEN
    if len(words) == 1 and rank > Rank.ENTRY_TERM and words[0] in OTHER_MEANINGS:
        return Use.NEVER
    return Use.ALWAYS


def _word_rows(
    name_rows: list[tuple[str, int, int, str, int]], descriptors: int
) -> Iterator[tuple[str, int, int, int]]:
    bags = {
        (concept, tuple(sorted(set(key.split()) - FUNCTION_WORDS)))
        for key, _, concept, _, use in name_rows
        if concept < descriptors and use == Use.ALWAYS
    }
    for number, (concept, words) in enumerate(sorted(bags)):
        if len(words) <= 6:
            yield from ((word, len(words), number, concept) for word in words)
