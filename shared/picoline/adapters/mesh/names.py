"""The key under which a name is stored and sought. Changing a key means raising `layout.FORMAT`."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+(?:['’]s\b)?|\d+", re.IGNORECASE)

# Written with a hyphen, a space or neither.
_PREFIXES = frozenset({"non", "anti", "pre", "post", "peri", "multi", "intra", "co", "neo", "tele"})
_SAME_WORD = {
    "children": "child", "women": "woman", "men": "man", "teeth": "tooth", "feet": "foot", "mice": "mouse",
    "lice": "louse", "ageing": "aging", "grey": "gray", "mould": "mold", "ii": "2", "iii": "3",
    "α": "alpha", "β": "beta", "γ": "gamma", "news": "news", "sars": "sars",
}  # fmt: skip
_PLURALS = [
    (re.compile(pattern), singular)
    for pattern, singular in [
        (r"(?<=..)ies$", "y"),
        (r"(?<=..[^aeiou])ie$", "y"),
        (r"(?:(?<=ss|sh|ch)|(?<=x)|(?<=[^aeo]us))es$", ""),
        (r"(?<=ch)e$", ""),
        (r"(?<=..[oyae]s)is$", "e"),
        (r"(?<=..[^siu])s$", ""),
        (r"(?<=...)ae$", "a"),
    ]
]
_BRITISH = re.compile(
    r"[ao]e(?=..|a)|(?<=..)our|(?<=...)[iy]s(?=e[dr]?$|ing|ation)|(?<=.[tb])re$|sulph|leuc(?=[oe])|mme$|ll(?=ing|ed$|or$)"
)
_AMERICAN = {
    "ae": "e", "oe": "e", "our": "or", "is": "iz", "ys": "yz", "re": "er", "sulph": "sulf", "leuc": "leuk",
    "mme": "m", "ll": "l",
}  # fmt: skip


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def stem(word: str) -> str:
    return _stem(word) if len(word) <= 60 else word.lower()


@lru_cache(maxsize=30_000)
def _stem(word: str) -> str:
    word = plain(word).removesuffix("'s").removesuffix("’s")
    if word in _SAME_WORD:
        return _SAME_WORD[word]
    if word.endswith(("s", "e")):
        for pattern, singular in _PLURALS:
            word, changed = pattern.subn(singular, word)
            if changed:
                break
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)


def key_part(word: str) -> str:
    """Parts add up to a key, so the key of a name's first words begins the key of the whole."""
    stemmed = stem(word)
    return stemmed if stemmed in _PREFIXES else stemmed + " "


def key(name: str) -> str:
    return "".join(map(key_part, WORD.findall(name)))


def natural_order(name: str) -> str:
    """ "Diabetes Mellitus, Type 2" as people say it."""
    return " ".join(reversed(name.split(", ")))


def keys(name: str) -> list[str]:
    return [key(name), key(natural_order(name))] if ", " in name else [key(name)]


def czech_key(name: str) -> str:
    return " ".join(WORD.findall(plain(name)))
