"""The Czech glossary, indexed so that any inflected form finds its entry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from picoline.language.cues import tables
from picoline.language.folding import fold
from picoline.language.glossary import KINDS, Entry, entries
from picoline.language.tokens import WORD

WORDS = tables(__file__, "words.toml")
_CITED_ENDING = re.compile(r"(?<=...)(?:[iy]ch|[ei]ho|ou|us|um|(?<=[tp])es|i?[aeiouy])$")
_SOFTENED = (("ct", "ck"), ("st", "sk"), ("c", "k"), ("z", "h"), ("z", "g"), ("s", "ch"))
_VOWELS = "aeiouy"

GRAMMAR_KINDS = ("particle", "verb", "adjective", "body")
_ADJECTIVE = re.compile(r"(?:[ýáé]|[^aáeě]ní|[^n]í)$")
_ADJECTIVE_ENDING = re.compile("(?:[ée]ho|[ýy]ch|[ýy]mi|ým|ému|ý)$")
_CONJUGATIONS = (
    ("uje", ("uje", "ují", "uji", "ovat", "oval", "ovala", "ovalo", "ovaly", "ovali")),
    ("á", ("á", "ají", "at", "al", "ala", "alo", "aly", "ali")),
    ("í", ("í", "it", "il", "ila", "ilo", "ily", "ili")),
)


def stem(word: str) -> str:
    """The one key of a folded word as a glossary cites it."""
    return _CITED_ENDING.sub("", word)


@lru_cache(maxsize=4096)
def possible_stems(word: str) -> tuple[str, ...]:
    """The keys that a folded word in a sentence may have, the surest first. Prefixes are never touched."""
    found, altered = [stem(word)], []
    for ending in WORDS["endings"]:
        base = word.removesuffix(ending)
        if not word.endswith(ending) or len(base) < 3:
            continue
        found.append(base)
        if base.endswith("i") and len(base) > 3:
            found.append(base[:-1])  # terapi-emi
        if ending and base[-1] not in _VOWELS and base[-2] not in _VOWELS:
            altered.append(f"{base[:-1]}e{base[-1]}")  # krv-e, krev
        if not ending and len(base) > 3 and base[-2] == "e" and base[-1] not in _VOWELS:
            altered.append(base[:-2] + base[-1])  # tepen, tepn-a
        if ending in ("e", "i", "ich"):
            altered += [base.removesuffix(soft) + hard for soft, hard in _SOFTENED if base.endswith(soft)]
    return tuple(dict.fromkeys(found + altered))


@dataclass(frozen=True, slots=True)
class Match:
    entry: Entry
    wording: str
    length: int


class Lexicon:
    def __init__(self) -> None:
        self.entries = [*entries("cs", GRAMMAR_KINDS), *entries("cs", KINDS)]
        self._written: dict[str, tuple[Entry, str]] = {}
        self._abbreviations: dict[str, tuple[Entry, str]] = {}
        self._stemmed: dict[str, tuple[Entry, str]] = {}
        self._openings: set[str] = set()
        self._stems: dict[str, str] = {}
        guessed: list[tuple[dict[str, tuple[Entry, str]], str, tuple[Entry, str]]] = []
        for entry in self.entries:
            for wording in _forms(entry):
                sense = entry, wording
                if wording.isupper() and wording.isalpha():
                    self._abbreviations.setdefault(wording, sense)
                    if len(wording) < 4:  # in lower case it may be a word
                        continue
                lower = wording.lower()
                self._written.setdefault(lower, sense)
                plain = fold(lower)
                words = [plain] if plain.isalpha() else WORD.findall(plain)
                if len(words) == 1:
                    guessed.append((self._written, plain, sense))
                    if entry.kind in ("particle", "verb") or wording.isupper():
                        continue
                keys = [self._stems.get(word) or self._stems.setdefault(word, stem(word)) for word in words]
                if entry.kind == "particle":
                    keys = words
                self._stemmed.setdefault(" ".join(keys), sense)
                self._openings.update(" ".join(keys[:length]) for length in range(1, len(keys)))
                if len(keys) == 2 and entry.mesh_id and _ADJECTIVE.search(lower.partition(" ")[0]):
                    guessed.append((self._stemmed, f"{keys[1]} {keys[0]}", sense))
                    self._openings.add(keys[1])
        for index, key, sense in guessed:  # never in place of a wording that is written so
            index.setdefault(key, sense)

    @cached_property
    def english_words(self) -> frozenset[str]:
        words = set(WORD.findall(" ".join(entry.english for entry in self.entries).lower()))
        return frozenset(words | {word.removesuffix("s") for word in words} | {f"{word}s" for word in words})

    @cached_property
    def _every_stem(self) -> frozenset[str]:
        return frozenset(key for key in self._stems.values() if len(key) > 2)

    def has_word(self, word: str) -> bool:
        plain = fold(word)
        return plain in self._written or not self._every_stem.isdisjoint(possible_stems(plain))

    def is_written(self, word: str) -> bool:
        return word in self._abbreviations or word.lower() in self._written

    def longest(self, words: Sequence[str]) -> Match | None:
        """The entry that covers most of the words, from the first on."""
        best, openings = self._one_word(words[0]), [""]
        for length, word in enumerate(words, 1):
            keys = [opening + key for opening in openings for key in possible_stems(fold(word))]
            senses = [self._stemmed[key] for key in keys if key in self._stemmed]
            if length > 1 and senses:
                entry, wording = self._written.get(" ".join(words[:length]).lower(), senses[0])
                # "hepatitida a cirhóza" names no hepatitis A
                is_small_word = word in ("a", "k") and length < len(words) and words[length].isalpha()
                if not (is_small_word and wording[-1].isupper()):
                    best = Match(entry, wording, length)
            if not (openings := [f"{key} " for key in keys if key in self._openings]):
                break
        return best

    def _one_word(self, word: str) -> Match | None:
        lower, plain = word.lower(), fold(word)
        inflected = (self._stemmed.get(key) for key in possible_stems(plain))
        sense = (
            self._abbreviations.get(word)
            or self._written.get(lower)
            or next(
                (sense for sense in inflected if sense and not _is_another_word(lower, sense[1].lower())),
                None,
            )
            or self._written.get(plain)
        )
        return Match(*sense, 1) if sense else None


def _is_another_word(word: str, cited: str) -> bool:
    """The same stem, but an adjective's ending on a noun (celého, čelo) or a háček that the entry lacks."""
    if _ADJECTIVE_ENDING.search(word) and not cited.endswith(tuple("ýíéá")) and not word.startswith(cited):
        return True
    pairs = zip(word[:2], cited, strict=False)
    return any(ours in "čšžř" and ours != theirs for ours, theirs in pairs)


def _forms(entry: Entry) -> Iterator[str]:
    for wording in entry.wordings:
        yield wording
        if entry.kind == "verb":
            for cited, endings in _CONJUGATIONS:
                if wording.endswith(cited):
                    yield from (wording.removesuffix(cited) + ending for ending in endings)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
