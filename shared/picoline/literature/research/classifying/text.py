"""A message from which each reader takes the words that it has understood."""

import re
from functools import cache

from picoline.language.cues import Cues
from picoline.language.folding import fold_in_place, visible
from picoline.language.quantities.numbers import number_words

TAKEN = "\x00"
CUES = Cues(__file__)
_NUMBERS = {value: fold_in_place(words) for value, words in number_words("counts").items()}
NUMBER = "|".join([r"\d{1,6}", *_NUMBERS.values()])
_VOWEL_POINTS = re.compile("[\u0591-\u05bd\u05bf-\u05c7]")


class Text:
    """`folded` is `original` in lower case without diacritics, letter for letter."""

    def __init__(self, message: str) -> None:
        plain = _VOWEL_POINTS.sub("", visible(message)).replace(TAKEN, " ")
        self.original = " ".join(plain.split())
        self.folded = fold_in_place(self.original)

    def find(self, pattern: str) -> list[re.Match[str]]:
        return list(whole(pattern).finditer(self.folded))

    def take(self, pattern: str) -> list[re.Match[str]]:
        found = self.find(pattern)
        self.blank([match.span() for match in found])
        return found

    def blank(self, spans: list[tuple[int, int]]) -> None:
        letters = list(self.folded)
        for start, end in spans:
            letters[start:end] = TAKEN * (end - start)
        self.folded = "".join(letters)


@cache
def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


def number_of(word: str) -> int:
    if word.isdecimal():
        return int(word)
    return next(value for value, names in _NUMBERS.items() if re.fullmatch(names, word))
