"""What MeSH does not say: the members of drug classes, and the names that authors really use.

A line of either file is `names | MeSH headings | further terms`. Any of the names calls the entry up, and all
are searched except those marked `~`. A further term `@name` stands for everything in that entry.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from picoline.search.builder.spelling import key

_FEW = 4


@dataclass(frozen=True)
class Entry:
    names: tuple[str, ...]
    headings: tuple[str, ...]
    further: tuple[str, ...]
    is_drug_class: bool

    @property
    def searched_names(self) -> list[str]:
        return [name for name in self.names if not name.startswith("~")]

    def with_included(self) -> list["Entry"]:
        included = (entries()[key(term)] for term in self.further if term.startswith("@"))
        return [self, *(each for entry in included for each in entry.with_included())]


@cache
def entries() -> dict[str, Entry]:
    found = {}
    for name in ("drug_classes.txt", "synonyms.txt"):
        for line in _read(name).splitlines():
            if line and not line.startswith("#"):
                names, headings, further = line.split("|")
                is_class = name == "drug_classes.txt"
                entry = Entry(_items(names, ","), _items(headings, ";"), _items(further, ","), is_class)
                found.update({key(each): entry for each in entry.names})
    return found


@cache
def entries_by_heading() -> dict[str, Entry]:
    """Where two entries lead with one heading, the later and wider one."""
    return {entry.headings[0]: entry for entry in entries().values() if entry.headings}


def wider_entry(name: str) -> Entry | None:
    """The closest topic that counts this among a few further terms, as dementia does Alzheimer's."""
    listing = (
        entry for entry in entries().values() if len(entry.further) <= _FEW and not entry.is_drug_class
    )
    return next((entry for entry in listing if key(name) in map(key, entry.further)), None)


def class_of(drug: str) -> Entry | None:
    """The smallest class that lists this drug."""
    classes = (entry for entry in entries().values() if entry.is_drug_class and drug.lower() in entry.further)
    return min(classes, key=lambda entry: len(entry.with_included()) * 100 + len(entry.further), default=None)


@cache
def weak_words() -> dict[str, str]:
    """Each word's key, and whether it is grammar, empty or a qualifier."""
    lists = tomllib.loads(_read("weak_words.toml"))
    return {key(word): kind for kind, words in lists.items() for word in words.split()}


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _items(text: str, separator: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(separator) if item.strip())
