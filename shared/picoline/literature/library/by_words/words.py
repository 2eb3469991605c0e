"""How records and queries are cut into words: folded but, as in PubMed, never stemmed."""

import re
from collections.abc import Iterable
from functools import lru_cache

from picoline.language.folding import fold

BREAK = "¶"
"""Stands between the values of one field. No query has it, so no phrase crosses it."""
_OTHER_SIGNS = re.compile(r"[^\w\x00-\x7f]")
_PUNCTUATION = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_PATTERN = re.compile(r"(?:[^\W_]|[*?#])+")
_WILDCARD = re.compile(r"[*?#]")


def words(text: str) -> list[str]:
    """Punctuation parts words. Parting them as bytes is several times as fast as by a pattern."""
    folded = fold(text)
    plain = folded if folded.isascii() else _OTHER_SIGNS.sub(" ", folded)
    return plain.encode().translate(_PUNCTUATION).decode().split()


def patterns(texts: Iterable[str]) -> tuple[str, ...]:
    """A query's words, with their wildcards."""
    return tuple(_PATTERN.findall(fold(" ".join(texts))))


def joined(values: Iterable[str]) -> str:
    return f" {BREAK} ".join(" ".join(words(value)) for value in values)


@lru_cache(maxsize=50_000)
def as_one_word(name: str) -> str:
    return "".join(words(name.replace("&", " and ")))


def stem(pattern: str) -> str:
    """What comes before the first wildcard."""
    return _WILDCARD.split(pattern, maxsplit=1)[0]


def fits(pattern: str, word: str) -> bool:
    """Follows every reading at once, since a regular expression could backtrack without end."""
    start = stem(pattern)
    if word == BREAK or not word.startswith(start):
        return False
    ends = {len(start)}
    for sign in pattern[len(start) :]:
        if sign == "*":
            ends = set(range(min(ends), len(word) + 1))
        else:
            further = {end + 1 for end in ends if end < len(word) and sign in ("?", "#", word[end])}
            ends = ends | further if sign == "?" else further
        if not ends:
            return False
    return len(word) in ends
