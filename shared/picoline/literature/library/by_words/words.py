"""How records and queries are cut into words. Both go through the same steps."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

BREAK = "¶"
"""Stands between the values of one field. No query has it, so no phrase crosses it."""
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
    " upsilon phi chi psi omega"
)
_SPELLED = {chr(0x3B1 + place): name for place, name in enumerate(_GREEK.split())} | {
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "þ": "th", "\u0131": "i", "\u00ad": "",
}  # fmt: skip
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PUNCTUATION = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_PATTERN = re.compile(r"(?:[^\W_]|[*?#])+")
_WILDCARD = re.compile(r"[*?#]")


def words(text: str) -> list[str]:
    """Lower case, without diacritics, with Greek letters spelled out. Punctuation parts words."""
    return _folded(text).encode().translate(_PUNCTUATION).decode().split()


def patterns(texts: Iterable[str]) -> tuple[str, ...]:
    """A query's words, with their wildcards."""
    return tuple(_PATTERN.findall(_folded(" ".join(texts))))


def joined(values: Iterable[str]) -> str:
    return f" {BREAK} ".join(" ".join(words(value)) for value in values)


@lru_cache(maxsize=50_000)
def key(name: str) -> str:
    """A whole name as one word."""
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


def _folded(text: str) -> str:
    return (text if text.isascii() else _NOT_ASCII.sub(lambda found: _letter(found[0]), text)).lower()


@lru_cache(maxsize=10_000)
def _letter(character: str) -> str:
    # Left to Unicode, a trade mark sign would add "tm" to the name before it.
    if unicodedata.category(character)[0] in "SPZ":
        return " "
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(
        _SPELLED.get(part, part if part.isalnum() else " ")
        for part in parts
        if not unicodedata.combining(part)
    )
