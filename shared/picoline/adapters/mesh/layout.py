"""Where an index lies and what it holds."""

import sqlite3
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from picoline.language.folding import NAME_PART, fold, key

KEYED_BY = (
    "language/folding.py",
    *(f"adapters/mesh/{name}.py" for name in ("everyday", "layout", "writing")),
)
"""The code that makes every other table out of `concepts`."""
FILE_NAME = "mesh.sqlite"
BUNDLED = Path(__file__).with_name(FILE_NAME)

SCHEMA = """
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE concepts (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, heading TEXT, trees TEXT, is_medicine INTEGER,
    parents TEXT, actions TEXT, entry_terms TEXT, synonyms TEXT, czech TEXT);
CREATE TABLE names (
    key TEXT, rank INTEGER, concept INTEGER, name TEXT, use INTEGER,
    PRIMARY KEY (key, rank, concept, name)) WITHOUT ROWID;
CREATE TABLE trees (tree TEXT, concept INTEGER, PRIMARY KEY (tree, concept)) WITHOUT ROWID;
CREATE TABLE filed (parent TEXT, concept INTEGER, PRIMARY KEY (parent, concept)) WITHOUT ROWID;
CREATE TABLE actions (action TEXT, concept INTEGER, PRIMARY KEY (action, concept)) WITHOUT ROWID;
CREATE TABLE words (
    word TEXT, length INTEGER, name INTEGER, concept INTEGER, PRIMARY KEY (word, length, name)) WITHOUT ROWID;
CREATE TABLE czech (key TEXT, rank INTEGER, concept INTEGER, PRIMARY KEY (key, rank, concept)) WITHOUT ROWID;
"""


class Rank(IntEnum):
    HEADING = 0
    ENTRY_TERM = 1
    SUPPLEMENTARY_HEADING = 2
    SUPPLEMENTARY_ENTRY_TERM = 3
    SYNONYM = 4


class Use(IntEnum):
    """When a name in running text counts as a mention."""

    ALWAYS = 0
    AS_WRITTEN = 1
    NEVER = 2


@dataclass(slots=True)
class Record:
    id: str
    heading: str
    trees: list[str] = field(default_factory=list)
    is_medicine: bool = False
    parents: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    entry_terms: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    czech: list[str] = field(default_factory=list)
    """The preferred name first."""

    @property
    def is_descriptor(self) -> bool:
        return self.id.startswith("D")

    def is_under(self, *branches: str) -> bool:
        return any(tree.startswith(branches) for tree in self.trees)


Records = dict[str, Record]


def split(joined: str) -> list[str]:
    return joined.split("|") if joined else []


def natural_order(name: str) -> str:
    """ "Diabetes Mellitus, Type 2" as people say it."""
    return " ".join(reversed(name.split(", ")))


def keys(name: str) -> list[str]:
    return [key(name), key(natural_order(name))] if ", " in name else [key(name)]


def czech_key(name: str) -> str:
    """Without `key`'s English plurals and spellings."""
    return " ".join(NAME_PART.findall(fold(name)))


def connect(path: Path) -> sqlite3.Connection:
    # An index is replaced whole and never changed, so it needs no locks and no writable folder.
    return sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
    )
