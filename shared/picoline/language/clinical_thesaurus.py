"""What a clinician knows and MeSH does not say, or says otherwise.

A line of `clinical_conditions.txt` or `clinical_drugs.txt` is `term | other names | relatives`, under the
`[kind]` of its term. The term is a MeSH heading, or `+name` for one of our own. A MeSH heading among the
other names brings all its entry terms along. Each relative is

    name    a kind of the term
    >name   something that the term is a kind of
    -name   not a kind of the term, wherever MeSH files it; nor are its own kinds, unless they are listed
    only    nothing is a kind of the term but what is listed, and the kinds of that
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, cast

from picoline.language.abbreviations import is_abbreviation
from picoline.language.concepts import Kind
from picoline.language.folding import key
from picoline.language.tokens import WORD

_BETWEEN_WORDS = re.compile(r"[ /,-]+")


class Entry(NamedTuple):
    name: str
    kind: Kind
    is_ours: bool
    names: tuple[str, ...] = ()
    relatives: tuple[str, ...] = ()

    @property
    def members(self) -> list[str]:
        return [each for each in self.relatives if each[0] not in ">-" and each != "only"]

    def marked(self, mark: str) -> list[str]:
        return [each[1:] for each in self.relatives if each[0] == mark]


class Thesaurus:
    def __init__(self) -> None:
        self.entries = {
            entry.name.lower(): entry
            for file in ("clinical_conditions.txt", "clinical_drugs.txt")
            for entry in _entries(_read(file))
        }
        self.lists: dict[str, Any] = tomllib.loads(_read("clinical.toml"))
        self._usual = {stem(word): stem(row[0]) for row in self.lists["same_words"] for word in row}
        self.short: dict[str, Entry] = {}
        self.exact: dict[str, Entry] = {}
        self.loose: dict[str, Entry] = {}
        for entry in (*self._plain_drugs(), *self.entries.values()):
            for name in (entry.name, *entry.names):
                self._add(name, entry)

    def words(self, listed: str) -> frozenset[str]:
        return frozenset("".join(stems(name)) for name in self.lists[listed].split(","))

    def loosely(self, words: Iterable[str]) -> str:
        """The same for "renal disorder" as for "kidney disease"."""
        return "".join([self._usual.get(word, word) for word in words])

    @cached_property
    def wider(self) -> dict[str, list[str]]:
        """By a name in lower case, the names of what it is listed as a kind of."""
        wider = defaultdict(list)
        for name, entry in self.entries.items():
            wider[name] += entry.marked(">")
            for member in entry.members:
                wider[member.lower()].append(entry.name)
        return dict(wider)

    def _plain_drugs(self) -> Iterator[Entry]:
        """Those without a line of their own. MeSH lacks the newest."""
        classes = (entry for entry in self.entries.values() if entry.kind == "drug")
        names = {name: None for entry in classes for name in entry.members}
        return (Entry(name, "drug", is_ours=False) for name in names if name.lower() not in self.entries)

    def _add(self, name: str, entry: Entry) -> None:
        if not name.islower() and is_abbreviation(name):
            self.short[name] = entry
            if len(name) < 3 or name in self.lists["words_too"]:
                return
        words = list(map(stem, _BETWEEN_WORDS.split(name)))
        self.exact["".join(words)] = entry
        self.loose.setdefault(self.loosely(words), entry)


@cache
def thesaurus() -> Thesaurus:
    return Thesaurus()


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Without spaces, so that joined stems are the same for "breast-feeding" as for "breastfeeding"."""
    return key(word).replace(" ", "")


def stems(name: str) -> list[str]:
    return list(map(stem, WORD.findall(name.replace("’", "'").replace("'s", ""))))


def _entries(text: str) -> Iterator[Entry]:
    kind: Kind = "condition"
    for line in text.splitlines():
        if line.startswith("["):
            kind = cast(Kind, line.strip("[]"))
        elif line and not line.startswith("#"):
            term, names, relatives = map(str.strip, line.split("|"))
            yield Entry(term.lstrip("+"), kind, term[0] == "+", _items(names), _items(relatives))


def _items(column: str) -> tuple[str, ...]:
    return tuple(column.split("; ")) if column else ()


def _read(file: str) -> str:
    return files(__package__).joinpath("thesauri", file).read_text("utf-8")
