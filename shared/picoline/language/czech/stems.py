"""Czech words without their endings."""

import re
from functools import lru_cache

_CITED_ENDING = re.compile(r"(?<=...)(?:[iy]ch|[ei]ho|ou|us|um|(?<=[tp])es|i?[aeiouy])$")
_ENDINGS = (
    "", "a", "e", "i", "o", "u", "y", "ou", "em", "im", "ym", "am", "um", "us", "mi", "ech", "ich", "ych",
    "ach", "ami", "emi", "imi", "ymi", "eho", "iho", "emu", "imu", "ovi", "ove", "atu", "atem",
)  # fmt: skip
_SOFTENED = (("ct", "ck"), ("st", "sk"), ("c", "k"), ("z", "h"), ("z", "g"), ("s", "ch"))
_VOWELS = "aeiouy"


def stem(word: str) -> str:
    """The one key of a folded word as a glossary cites it."""
    return _CITED_ENDING.sub("", word)


@lru_cache(maxsize=4096)
def possible_stems(word: str) -> tuple[str, ...]:
    """The keys that a folded word in a sentence may have, the surest first. Prefixes are never touched."""
    found, altered = [stem(word)], []
    for ending in _ENDINGS:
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
