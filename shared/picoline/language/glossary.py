"""A language's model-labelled glossary, and the longest entry at a place in a sentence.

Each file of `glossaries/LANGUAGE/` is one kind of term, with tab-separated columns:
English, MeSH id (empty in word.tsv), and the language's own wordings divided by "|".
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

KINDS = ("word", "group", "outcome", "condition", "procedure", "drug")
"""Where two entries share a wording, the earlier kind wins."""


@dataclass(frozen=True, slots=True)
class Entry:
    english: str
    mesh_id: str
    kind: str
    wordings: tuple[str, ...]


def entries(language: str, kinds: Sequence[str] = KINDS) -> Iterator[Entry]:
    for kind in kinds:
        text = files(__package__).joinpath("glossaries", language, f"{kind}.tsv").read_text("utf-8")
        for line in text.splitlines():
            if line and not line.startswith("#"):
                english, mesh_id, wordings = line.split("\t")
                yield Entry(english, mesh_id, kind, tuple(wordings.split("|")))


@dataclass(slots=True)
class _Node:
    entry: Entry | None = None
    next: dict[str, "_Node"] = field(default_factory=dict)


class Glossary:
    def __init__(self, language: str, keys_of: Callable[[str], Iterable[str]]) -> None:
        """`keys_of` turns a wording into one key a word."""
        self._root = _Node()
        for entry in entries(language):
            for wording in entry.wordings:
                node = self._root
                for key in keys_of(wording):
                    node = node.next.setdefault(key, _Node())
                node.entry = node.entry or entry

    def longest(self, words: Sequence[Sequence[str]], start: int) -> tuple[Entry, int] | None:
        """The entry and its length in words. Each word is given as the keys it may have, the surest first."""
        best, nodes = None, [self._root]
        for position in range(start, len(words)):
            nodes = [node.next[key] for node in nodes for key in words[position] if key in node.next]
            if not nodes:
                break
            if entry := next((node.entry for node in nodes if node.entry), None):
                best = entry, position - start + 1
        return best
