"""Text as it is compared. Standard library only: the MeSH index is built before dependencies are installed.

Indexes hold what these functions return, and are made again whenever this file changes.
"""

import re
import unicodedata
from functools import lru_cache

# Each fits between the brackets of a regular expression.
INVISIBLE = "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
DASHES = "‐‑‒–—―−﹣－־-"
APOSTROPHES = "'‘’‚´`′׳"
QUOTES = '"“”„‟«»″״'
ACCENTS = "\u0300-\u036f"

NAME_PART = re.compile(
    rf"[α-ωΑ-Ωµ]|(?:[^\W\d_α-ωΑ-Ωµ][{ACCENTS}]*)+(?:['’][sS]\b)?|\d+",
)
"""Letters, digits and Greek part, so that SGLT2 is SGLT-2, and TNFα is TNF-alpha."""

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SIGNS = {
    **dict.fromkeys(DASHES, "-"), **dict.fromkeys(APOSTROPHES, "'"), **dict.fromkeys(QUOTES, '"'),
    "⩾": "≥", "≧": "≥", "⩽": "≤", "≦": "≤", "∼": "~", "∗": "*", "⁄": "/",
}  # fmt: skip
_SIGN_TABLE = str.maketrans(_SIGNS)
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
    " upsilon phi chi psi omega"
)
_SPELLED = {chr(0x3B1 + place): name for place, name in enumerate(_GREEK.split())} | {
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "þ": "th", "\u0131": "i",
}  # fmt: skip
_STRUCK_THROUGH = "\u0338"
_LONGEST_WORD = 60

# Written with a hyphen, a space or neither.
_PREFIXES = frozenset({"non", "anti", "pre", "post", "peri", "multi", "intra", "co", "neo", "tele"})
_SAME_WORD = {
    "children": "child", "women": "woman", "men": "man", "teeth": "tooth", "feet": "foot", "mice": "mouse",
    "lice": "louse", "ageing": "aging", "grey": "gray", "mould": "mold", "ii": "2", "iii": "3",
} | {word: word for word in ("news", "sars", "this", "does")}  # fmt: skip
_PLURALS = [
    (re.compile(pattern), singular)
    for pattern, singular in [
        (r"(?<=..)ies$", "y"),
        (r"(?<=..[^aeiou])ie$", "y"),
        (r"(?:(?<=ss|sh|ch)|(?<=x)|(?<=[^aeo]us))es$", ""),
        (r"(?<=ch)e$", ""),
        (r"(?<=..[oyae]s)is$", "e"),
        (r"(?<=..[^su])(?<!iti)s$", ""),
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


def visible(text: str) -> str:
    """As it looks: without the characters that take no room, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def plain_signs(text: str) -> str:
    """What is `visible`, with one of each set of look-alike signs. Letters stay as they are."""
    return visible(text).translate(_SIGN_TABLE)


def fold(text: str) -> str:
    """Lower case, without accents, with Greek spelt out and one of each set of look-alike signs."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _folded(found[0]), text)
    return text.lower()


def fold_in_place(text: str) -> str:
    """Letter for letter, so that a span of one is a span of the other. Greek therefore stays Greek."""
    return "".join(folded if len(folded := _folded(each)) == 1 else each.lower()[0] for each in text)


@lru_cache(maxsize=10_000)
def _folded(character: str) -> str:
    if character in _SIGNS or character == _STRUCK_THROUGH:
        return _SIGNS.get(character, character)
    if unicodedata.category(character)[0] in "SP":
        # Taken apart, ≠ would be =, and a trade mark sign would add "tm" to the name before it.
        plain = unicodedata.normalize("NFKC", character)
        return _SIGNS.get(plain, plain) if len(plain) == 1 and not plain.isalnum() else character
    parts = unicodedata.normalize("NFKD", visible(character)).casefold()
    return "".join(
        _SPELLED.get(part) or _SIGNS.get(part, part) for part in parts if not unicodedata.combining(part)
    )


def key(name: str) -> str:
    """The same for a name whatever its case, hyphens, plural, possessive or British spelling.

    It is for comparing with other keys, and need not be a word: that of "diabetes" is "diabete".
    """
    return "".join(map(key_part, NAME_PART.findall(name if name.isascii() else visible(name)))).rstrip()


def key_part(part: str) -> str:
    """Those of a name's `NAME_PART`s add up to its key, and a space."""
    return _key_part(part) if len(part) <= _LONGEST_WORD else fold(part) + " "


@lru_cache(maxsize=30_000)
def _key_part(part: str) -> str:
    # Folding may bring out digits: B₁₂.
    stems = map(_stem, re.findall(r"[^\W\d_]+|\d+", fold(part).removesuffix("'s")))
    return "".join(stem if stem in _PREFIXES else stem + " " for stem in stems)


def _stem(word: str) -> str:
    if word in _SAME_WORD:
        return _SAME_WORD[word]
    if word.endswith(("s", "e")):
        for pattern, singular in _PLURALS:
            word, changed = pattern.subn(singular, word)
            if changed:
                break
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)
