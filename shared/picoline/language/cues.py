"""The one kind of cue rule, the loader of every cue file, and ways to look for cues.

In a cue file each table with `words` or `phrases` is a `Cue`, and its dotted name is the cue's kind.
Asking for the kind "a" also gives "a.b".
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast, get_args

Span = tuple[int, int]
Direction = Literal["forward", "backward"]
Reach = Literal["word", "phrase", "clause"]
Place = Literal["anywhere", "start", "end", "whole"]

_CHOICES = {"direction": get_args(Direction), "scope": get_args(Reach), "place": get_args(Place)}
_ANCHORED = {"anywhere": "{}", "start": "^{}", "end": "{}$", "whole": "^{}$"}
_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")


@dataclass(frozen=True)
class Cue:
    kind: str
    examples: tuple[str, ...]
    """Texts that hold the cue. A test runs each."""
    words: tuple[str, ...] = ()
    """Regular expressions, matched in any case. `<people>` stands for the cue of that kind."""
    phrases: str = ""
    """Plain phrases between commas. "a|b c" is "a c" and "b c"; "cure/s" is "cure" and "cures"."""
    direction: Direction = "forward"
    """The side on which the words that it governs stand."""
    scope: Reach = "phrase"
    """How far it governs."""
    place: Place = "anywhere"
    """Where in a line it must stand."""

    def __post_init__(self) -> None:
        if not self.examples or bool(self.words) == bool(self.phrases):
            raise ValueError("it needs examples, and either words or phrases")
        if any(word.startswith("^") or word.endswith("$") for word in self.words):
            raise ValueError("say where it stands with `place`, not with ^ or $")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is one of {', '.join(choices)}")

    def spelled_out(self) -> Iterator[tuple[str, ...]]:
        for entry in self.phrases.split(","):
            if slots := [_forms(slot) for slot in entry.split()]:
                yield from product(*slots)


class Hit(NamedTuple):
    first: int
    after: int
    name: str


class Cues:
    """The cue file beside a module, read on first use. `given` are references that only code can spell."""

    def __init__(self, module_file: str, name: str = "cues.toml", **given: Callable[[], str]) -> None:
        self.path = Path(module_file).with_name(name)
        self._given = given
        self._sources: dict[tuple[str, ...], str] = {}
        self._compiled: dict[tuple[str, ...], re.Pattern[str]] = {}

    @cached_property
    def rules(self) -> tuple[Cue, ...]:
        return tuple(self._read(tomllib.loads(self.path.read_text("utf-8")), ""))

    def of(self, *kinds: str) -> list[Cue]:
        """The rules of these kinds, in the file's order."""
        prefixes = tuple(f"{kind}." for kind in kinds)
        if found := [rule for rule in self.rules if f"{rule.kind}.".startswith(prefixes)]:
            return found
        raise KeyError(f"{self.path} has no cue {' or '.join(kinds)}")

    def any(self, *kinds: str) -> str:
        """A pattern for any cue of these kinds, to build a larger one from."""
        if kinds not in self._sources:
            self._sources[kinds] = either(map(self.source, self.of(*kinds)))
        return self._sources[kinds]

    def words(self, *kinds: str) -> str:
        """The same, as whole English words."""
        return rf"(?<![a-z]){self.any(*kinds)}(?![a-z])"

    def each(self, group: str) -> dict[str, str]:
        """The pattern of each rule in a group, by the rest of its name."""
        return {rule.kind.removeprefix(f"{group}."): self.source(rule) for rule in self.of(group)}

    def __call__(self, *kinds: str) -> re.Pattern[str]:
        """`any`, compiled."""
        if kinds not in self._compiled:
            self._compiled[kinds] = re.compile(self.any(*kinds), re.IGNORECASE | re.MULTILINE)
        return self._compiled[kinds]

    def source(self, rule: Cue) -> str:
        words = rule.words or [re.escape(" ".join(phrase)) for phrase in rule.spelled_out()]
        return _ANCHORED[rule.place].format(self.expand(either(words)))

    def expand(self, word: str) -> str:
        return _REFERENCE.sub(lambda name: self._given.get(name[1], lambda: self.any(name[1]))(), word)

    def hits(self, group: str, words: Sequence[str]) -> Iterator[Hit]:
        """A group's phrases among a text's words. The longest phrase wins, and then the first rule."""
        names, longest = _phrase_index(self, group)
        at = 0
        while at < len(words):
            ends = range(min(len(words), at + longest.get(words[at], 0)), at, -1)
            after = next((end for end in ends if tuple(words[at:end]) in names), None)
            if after:
                yield Hit(at, after, names[tuple(words[at:after])])
            at = after or at + 1

    def _read(self, table: Mapping[str, Any], kind: str) -> Iterator[Cue]:
        own = {name: value for name, value in table.items() if not isinstance(value, dict)}
        own |= {name: tuple(value) for name, value in own.items() if isinstance(value, list)}
        if own:
            try:
                if any(isinstance(own.get(name), str) for name in ("words", "examples")):
                    raise ValueError("words and examples are lists")
                yield Cue(kind, **own)
            except (TypeError, ValueError) as error:
                raise ValueError(f"{self.path}, cue {kind!r}: {error}") from error
        for name, inner in table.items():
            if isinstance(inner, dict):
                yield from self._read(inner, f"{kind}.{name}".lstrip("."))


@cache
def _phrase_index(cues: Cues, group: str) -> tuple[dict[tuple[str, ...], str], dict[str, int]]:
    names: dict[tuple[str, ...], str] = {}
    for rule in reversed(cues.of(group)):
        names |= dict.fromkeys(rule.spelled_out(), rule.kind.removeprefix(f"{group}."))
    return names, {phrase[0]: len(phrase) for phrase in sorted(names, key=len)}


def _forms(slot: str) -> list[str]:
    choices = (choice.partition("/") for choice in slot.split("|"))
    return [form for stem, _, ending in choices for form in (stem, stem + ending)]


@cache
def tables(module_file: str, name: str) -> dict[str, Any]:
    """Plain lists and tables of words, from the TOML file beside a module."""
    return tomllib.loads(Path(module_file).with_name(name).read_text("utf-8"))


def either(patterns: Iterable[str]) -> str:
    """A pattern for any of these, longest first."""
    return f"(?:{'|'.join(sorted(patterns, key=len, reverse=True))})"


class _Uncompiled:
    def __init__(self, source: str) -> None:
        self.pattern = source

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, re.IGNORECASE), name)
        setattr(self, name, value)
        return value


def pattern(source: str) -> re.Pattern[str]:
    """Compiles on first use: a short command needs only some of the patterns, and each takes milliseconds."""
    return cast(re.Pattern[str], _Uncompiled(source))


def behind(cue: re.Pattern[str], text: str, position: int, reach: int = 60) -> re.Match[str] | None:
    """Finds a cue shortly before a position. The fixed reach keeps the engine linear."""
    return cue.search(text, max(0, position - reach), position)
