"""Abbreviations that a text defines in passing: "chronic kidney disease (CKD)"."""

import re

_BRACKETED = re.compile(r"[(\[]([A-Za-z][A-Za-z0-9-]{1,7})[)\],;]")
_REACH = 90


def defined_in(text: str) -> dict[str, str]:
    """Short form to long."""
    found: dict[str, str] = {}
    for short in _BRACKETED.finditer(text):
        before = re.split(r"[,;:()\[\]]", text[max(0, short.start() - _REACH) : short.start()])[-1].strip()
        if sum(map(str.isupper, short[1])) > 1 and (long := _spelled_out(short[1], before)):
            found.setdefault(short[1], long)
    return found


def _spelled_out(short: str, before: str) -> str | None:
    """The shortest run of last words that holds the letters in order and starts with the first."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    words = before.split()
    for count in range(1, min(len(words), len(letters) + 3) + 1):
        long = " ".join(words[-count:])
        rest = iter(long.lower())
        if long[0].lower() == letters[0] and all(letter in rest for letter in letters):
            return long
    return None
