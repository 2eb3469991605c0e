"""Whether a typed text that names a thing may not say that the patient has it.

The criteria's grammar takes any word beside a name for a form of it, and a bracket for an aside.
A clinician's "wife on dialysis" or "asthma (ruled out)" is neither.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from picoline.language.clinical import Clinical
from picoline.language.cues import Cues
from picoline.language.czech.detection import FUNCTION_WORDS, is_spelled_as_english
from picoline.language.glossary import english_words
from picoline.language.measures import without_names

CUES = Cues(__file__)
_PLAIN_WORD = re.compile(r"(?:^[A-Z]|(?<!\b[A-Z]\. )\b[a-zß-ž])[a-zß-ž]{3,}\b")
"""No short form, stage, eponym or species."""
_SHORTEST_ROOT = 7


def is_hedged(text: str, clinical: Clinical) -> bool:
    """A cue inside a longer name, as in "nursing mother" or "ex-smoker", is none."""
    return any(_outside_names(re.finditer(CUES.words("hedge"), text, re.IGNORECASE), text, clinical))


def is_answered_no(text: str) -> bool:
    return bool(CUES("answered_no").search(text))


def has_a_strange_word(text: str, clinical: Clinical) -> bool:
    """Outside its names. One that is not English may well be a denial, as in "neguje CKD"."""
    words = _outside_names(_PLAIN_WORD.finditer(without_names(text)), text, clinical)
    return not all(_is_english(word.lower(), clinical) for word in words)


def _outside_names(found: Iterable[re.Match[str]], text: str, clinical: Clinical) -> Iterator[str]:
    for each in found:
        if not any(name.start <= each.start() and each.end() <= name.end for name in clinical.find(text)):
            yield each[0]


def _is_english(word: str, clinical: Clinical) -> bool:
    """It may have a prefix, as "polymicrobial" has."""
    tails = (word[start:] for start in range(1, len(word) - _SHORTEST_ROOT + 1))
    return is_spelled_as_english(word) or not _english(clinical).isdisjoint(
        (word, word.removesuffix("s"), *tails)
    )


@lru_cache(1)
def _english(clinical: Clinical) -> set[str]:
    return clinical.vocabulary.words() | english_words() | FUNCTION_WORDS
