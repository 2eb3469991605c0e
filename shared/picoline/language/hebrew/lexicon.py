"""Cuts Hebrew into words, and finds the glossary's best reading of each place in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files

from picoline.language.folding import APOSTROPHES, DASHES, INVISIBLE, QUOTES, fold
from picoline.language.glossary import KINDS, entries

_MARKS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
_LETTERS = "א-ת\u05f0-\u05f2\ufb1d-\ufb4f"
_RUN = f"[{_LETTERS}][{_LETTERS}{_MARKS}{INVISIBLE}]*"
_TOKEN = re.compile(
    # Gershayim stand before an abbreviation's last letter; anywhere else they are a quotation mark.
    rf"(?P<hebrew>{_RUN}(?:(?:[{QUOTES}]|[{APOSTROPHES}]{{2}})(?=[{_LETTERS}](?![{_LETTERS}])){_RUN}"
    rf"|[{APOSTROPHES}]{_RUN}|(?<=[גזצץס])[{APOSTROPHES}])*)(?:[{DASHES}](?=[{INVISIBLE}]?\w)|\u05be)?"
    rf"|\n|[(),.;:?!]|(?:[^\s(),.;:?!{_LETTERS}{INVISIBLE}]|(?<=\d)[.,:](?=\d)|(?<=[A-Za-z])\.(?=[a-z]))+"
)
_PLAIN = str.maketrans(dict(zip("ךםןףץװײ`", "כמנפצוי'", strict=True)) | {"ױ": "וי"})
_PREFIXES = frozenset(
    conjunction + clause + preposition
    for conjunction in ("", "ו")
    for clause in ("", "ש", "כש")
    for preposition in ("", "ה", "ב", "ל", "מ", "מה", "כ", "בכ")
)
_PLURALS = (("יות", "יה"), ("יות", "ית"), ("ויות", "ות"), ("ות", "ה"), ("ות", "ת"), ("ות", ""), ("ימ", ""))
_CONSTRUCTS = (("ת", "ה"), ("י", "ימ"), ("י", ""))

TERMS = frozenset({"group", "outcome", "condition", "procedure", "drug"})
NOUNS = TERMS | {"noun", "head", "part"}
_AGREEING = frozenset({"adjective", "predicate", "verb"})


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    key: str
    hebrew: bool


@dataclass(frozen=True, slots=True)
class Form:
    key: str
    plural: bool = False
    construct: bool = False


def key_of(word: str) -> str:
    """One spelling for final letters, doubled vowel letters and every way of typing a geresh."""
    return fold(word).translate(_PLAIN).replace("''", '"').replace("וו", "ו").replace("יי", "י")


def split(text: str) -> list[Word]:
    words = []
    for token in _TOKEN.finditer(text):
        if letters := token["hebrew"]:
            words.append(Word(*token.span("hebrew"), key_of(letters), True))
        else:
            words.append(Word(*token.span(), token[0].lower(), False))
    return words


def is_prefix(key: str) -> bool:
    return key in _PREFIXES


def prefix_splits(key: str) -> Iterator[tuple[str, str]]:
    """The whole word first, then ever longer prefixes."""
    for length in range(min(5, max(1, len(key) - 1))):
        if key[:length] in _PREFIXES:
            yield key[:length], key[length:]
            if key[:length] == "ו":  # In וויטמין the key has merged "and" with the word's own first letter.
                yield "ו", key


def forms(key: str) -> Iterator[Form]:
    """The word as written, then what it may be inflected from."""
    yield Form(key)
    for endings in (_PLURALS, _CONSTRUCTS):
        for ending, base in endings:
            if key.endswith(ending) and len(stem := key[: -len(ending)] + base) >= 3:
                yield Form(stem, plural=ending != "ת", construct=endings is _CONSTRUCTS)


def agreeing(key: str) -> tuple[str, ...]:
    """The feminine and plural forms of an adjective or a present-tense verb."""
    if key.endswith("י"):
        return key + "ת", key + "מ", key[:-1] + "יות", key + "ה"
    stem = key.removesuffix("ה")
    return stem + "ה", stem + "ת", stem + "ימ", stem + "ות"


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
        elif followed and (joined := first.next.get(f"{words[start + 1].key[0]}-")):
            # "חוץ" means nothing without the next word's "מ".
            governing = Node(joined.english, joined.role, first.next)
            if _stands_alone(governing, form, prefix, followed):
                yield Reading(governing, prefix, 1, form.plural)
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
