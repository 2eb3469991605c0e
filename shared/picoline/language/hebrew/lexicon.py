"""The Hebrew glossary as a tree of words, and the best reading of a place in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files

from picoline.language.glossary import KINDS, entries
from picoline.language.hebrew.words import Form, Word, agreeing, forms, key_of, prefix_splits

TERMS = frozenset({"group", "outcome", "condition", "procedure", "drug"})
NOUNS = TERMS | {"noun", "head", "part"}
_AGREEING = frozenset({"adjective", "predicate", "verb"})


@dataclass(slots=True)
class Node:
    english: str | None = None
    role: str = ""
    """A kind of term, or a section of word.tsv."""
    next: dict[str, "Node"] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Reading:
    node: Node
    prefix: str
    length: int
    plural: bool


def rows() -> Iterator[tuple[str, str, Sequence[str]]]:
    """English, role and wordings. In word.tsv a line such as "# [verb]" gives the role of what follows."""
    role = ""
    for line in (
        files("picoline.language").joinpath("glossaries", "he", "word.tsv").read_text("utf-8").split("\n")
    ):
        if line.startswith("# ["):
            role = line[3 : line.index("]")]
        elif line and not line.startswith("#"):
            english, _, wordings = line.split("\t")
            yield english, role, wordings.split("|")
    for entry in entries("he", [kind for kind in KINDS if kind in TERMS]):
        yield entry.english, entry.kind, entry.wordings


class Lexicon:
    def __init__(self) -> None:
        self._root = Node()
        inflected = []
        for english, role, wordings in rows():
            for wording in key_of("|".join(wordings)).split("|"):
                first, *rest = keys = wording.split()
                self._add(keys, english, role)
                if role in _AGREEING and first != "לא":
                    inflected += [([form, *rest], english, role) for form in agreeing(first)]
        for row in inflected:  # Last, so that a listed word beats a derived one.
            self._add(*row)

    def read(self, words: Sequence[Word], start: int) -> Reading | None:
        """The longest entry. Between equals, the whole word wins over a stripped one."""
        best = None
        for prefix, stem in (
            prefix_splits(words[start].key) if words[start].hebrew else [("", words[start].key)]
        ):
            for form in forms(stem):
                for reading in self._readings(form, prefix, words, start):
                    if best is None or reading.length > best.length:
                        best = reading
        return best

    def respelled(self, key: str) -> Reading | None:
        """A word written without one of its vowel letters, when only one entry is spelled so."""
        for prefix, stem in prefix_splits(key):
            if len(full := self._full_spellings.get(stem, ())) == 1:
                return Reading(self._root.next[next(iter(full))], prefix, 1, False)
        return None

    def _add(self, keys: Sequence[str], english: str, role: str) -> None:
        node = self._root
        for key in keys:
            if key not in node.next:
                node.next[key] = Node()
            node = node.next[key]
        if node.english is None:
            node.english, node.role = english, role

    def _readings(self, form: Form, prefix: str, words: Sequence[Word], start: int) -> Iterator[Reading]:
        if not (first := self._root.next.get(form.key)):
            return
        followed = start + 1 < len(words) and words[start + 1].key[0].isalnum()
        if _stands_alone(first, form, prefix, followed):
            yield Reading(first, prefix, 1, form.plural)
        nodes = [first]
        for position in range(start + 1, len(words)):
            keys = list(_inner_keys(words[position].key))
            nodes = [node.next[key] for node in nodes for key in keys if key in node.next]
            if not nodes:
                return
            for node in nodes:
                if node.english is not None:
                    yield Reading(node, prefix, position - start + 1, form.plural)

    @cached_property
    def _full_spellings(self) -> dict[str, set[str]]:
        spellings: dict[str, set[str]] = {}
        for key, node in self._root.next.items():
            if node.role in TERMS and len(key) >= 6:
                for place in range(1, len(key) - 2):
                    if key[place] in "וי":
                        spellings.setdefault(key[:place] + key[place + 1 :], set()).add(key)
        return spellings


def _stands_alone(node: Node, form: Form, prefix: str, followed: bool) -> bool:
    if node.english is None:
        return False
    if prefix.endswith("מ") and len(form.key) == 4 and form.key[1] == "ו":
        return False  # More likely a passive participle: מחוסן is "vaccinated", not "from resilience".
    if node.role in NOUNS:
        return followed or not form.construct
    if form.plural or form.construct:
        return False
    # "The" and prepositions cannot stand before a verb or a particle.
    return not prefix or prefix[-1] in "וש" or node.role not in ("verb", "word")


def _inner_keys(key: str) -> Iterator[str]:
    """Inside a phrase a word may carry "the", and an adjective follows its noun into the plural."""
    for stem in (key, key[1:]) if key.startswith("ה") else (key,):
        yield from (form.key for form in forms(stem) if form.plural or not form.construct)
        if stem.endswith("ימ"):
            yield stem[:-1]


@dataclass(slots=True)
class Unit:
    start: int
    end: int
    english: str | None
    role: str
    """A role of the lexicon, or prefix, foreign, number, punctuation or unknown."""
    key: str = ""
    """A prefix's letter, as the glossary writes it: "ל-"."""
    definite: bool = False
    plural: bool = False
    node: Node | None = None
