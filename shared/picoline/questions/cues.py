"""The cue words of cues.toml, and finding them among a text's words."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any


@dataclass(frozen=True)
class Hit:
    first: int
    after: int
    name: str


class Lexicon:
    """Named lists of phrases. The longest phrase wins, and then the first list."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        self._longest: dict[str, int] = {}
        for name, entries in lists.items():
            for phrase in _spelled_out(entries):
                self._names.setdefault(phrase, name)
                self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def hits(self, words: Sequence[str]) -> Iterator[Hit]:
        at = 0
        while at < len(words):
            for after in range(min(len(words), at + self._longest.get(words[at], 0)), at, -1):
                if name := self._names.get(tuple(words[at:after])):
                    yield Hit(at, after, name)
                    at = after - 1
                    break
            at += 1


def _spelled_out(entries: str) -> Iterator[tuple[str, ...]]:
    for entry in entries.split(","):
        if slots := [_forms(slot) for slot in entry.split()]:
            yield from product(*slots)


def _forms(slot: str) -> list[str]:
    choices = (choice.partition("/") for choice in slot.split("|"))
    return [form for stem, _, ending in choices for form in (stem, stem + ending)]


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files("picoline.questions").joinpath("cues.toml").read_text("utf-8"))


@cache
def lexicon(section: str) -> Lexicon:
    return Lexicon(_data()[section])


@cache
def table(section: str) -> dict[str, tuple[str, ...]]:
    return {name: tuple(entries.split()) for name, entries in _data()[section].items()}
