"""Finds the international name that a Hebrew word spells out, such as a drug the glossary lacks."""

import re
from functools import cached_property

from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.cues import tables

_SHORTEST, _LONGEST = 6, 30
"""Shorter words are too often ordinary Hebrew."""
_GAP = "(?:ae|[ae])?"
"""Hebrew leaves a and e unwritten. It writes i, o and u, which tell look-alike drugs apart."""
_LETTERS = tables(__file__, "spelling.toml")
_ENDINGS = {"ציה": "tion|[tc]ia|cy", "יה": "ia|y|ea", "יזמ": "ism", "ה": "a|e"}
_LETTER = re.compile("|".join([*(f"{ending}$" for ending in _ENDINGS), *_LETTERS["sounds"], "."]))
_KINDS = {"D": "drug", "C": "condition", "F03": "condition", "E": "procedure", "B03": "word", "B04": "word"}


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def name(self, key: str) -> tuple[str, str] | None:
        """The English name and its kind, when exactly one concept is spelled so."""
        if not _SHORTEST <= len(key) <= _LONGEST or not (pattern := _pattern(key)):
            return None
        names = "".join(self._names.get(initial, "") for initial in _LETTERS["initials"][key[0]])
        fitting: dict[Concept, list[str]] = {}
        for name in re.findall(f"\n({pattern})(?=\n)", names + "\n"):
            for concept in self._vocabulary.lookup(name)[:1]:
                fitting.setdefault(concept, []).append(name)
        if len(fitting) != 1:
            return None
        [(concept, spellings)] = fitting.items()
        kind = next((kind for branch, kind in _KINDS.items() if concept.is_under(branch)), None)
        heading = concept.heading.lower()
        return (heading if heading in spellings else spellings[0], kind) if kind else None

    @cached_property
    def _names(self) -> dict[str, str]:
        by_initial: dict[str, list[str]] = {}
        for name in self._vocabulary.one_word_names():
            by_initial.setdefault(name[0], []).append(name)
        return {initial: "\n" + "\n".join(sorted(names)) for initial, names in by_initial.items()}


def _pattern(key: str) -> str | None:
    *letters, last = _LETTER.findall(key)
    sounds = [*map(_LETTERS["sounds"].get, letters), _ENDINGS.get(last) or _LETTERS["sounds"].get(last)]
    if None in sounds or key[0] not in _LETTERS["initials"]:
        return None
    return _GAP.join(f"(?:{sound})" for sound in sounds) + "e?"
