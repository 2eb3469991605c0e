"""Latin, Greek and drug names, which Czech spells by its own rules: cholecystektomie, apixabanem."""

import re
from functools import cached_property

from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.czech.lexicon import WORDS
from picoline.language.folding import fold

_SHORTEST = 5
_CASE_ENDINGS = ("", "a", "e", "i", "u", "y", "ou", "em", "um", "us", "ech", "ich", "ach", "ami", "emi")
_DOUBLED = re.compile(r"([a-z])\1")


def _skeleton(text: str) -> str:
    for spelled, sound in WORDS["same_sound"].items():
        text = text.replace(spelled, sound)
    return _DOUBLED.sub(r"\1", text)


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def english(self, word: str) -> tuple[str, Concept] | None:
        """The MeSH name spelled like this word, if the names that fit are all of one concept."""
        plain, spellings = fold(word), []
        for ending in _CASE_ENDINGS:
            base = plain.removesuffix(ending)
            if plain.endswith(ending) and len(base) >= _SHORTEST:
                suffixed = [
                    base.removesuffix(czech) + latin
                    for czech, latins in WORDS["latin_suffixes"].items()
                    if base.endswith(czech)
                    for latin in latins
                ]
                spellings += [
                    base,
                    *suffixed,
                    *([f"{base}e"] if base.endswith(("in", "id", "on", "ol", "at")) else []),
                ]
        names = [name for spelling in spellings for name in self._names.get(_skeleton(spelling), "").split()]
        fits = [(name, concepts[0]) for name in names if (concepts := self._vocabulary.lookup(name))]
        if len({concept.id for _, concept in fits}) != 1:
            return None
        return next((fit for fit in fits if fit[0] == fit[1].heading.lower()), fits[0])

    @cached_property
    def _names(self) -> dict[str, str]:
        names = [
            name for name in self._vocabulary.one_word_names() if len(name) >= _SHORTEST and name.isalpha()
        ]
        index: dict[str, str] = {}
        for skeleton, name in zip(_skeleton(" ".join(names)).split(), names, strict=True):
            index[skeleton] = f"{index[skeleton]} {name}" if skeleton in index else name
        return index
