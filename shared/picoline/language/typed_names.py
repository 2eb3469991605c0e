"""A condition, drug or measure that a clinician typed in another language than the criteria's."""

import re
from collections.abc import Collection
from functools import lru_cache

from picoline.language.clinical import Clinical
from picoline.language.folding import key
from picoline.language.measures import measure_of, without_measuring
from picoline.language.tokens import WORD
from picoline.language.translation import Translators

_OTHER_SCRIPT = re.compile(r"(?=[^\W\d_])[\u0400-\u1cff\u3040-\ud7ff\ufb1d-\ufdff]")
"""Not Latin, nor the Greek of "β-blocker"."""


def in_english(text: str, clinical: Clinical, also: Collection[str] = ()) -> str | None:
    """English as it is, and Czech or Hebrew where all of it is one known name. Otherwise None.

    A longer phrase is not put to the English grammar, which would find the CKD in "ללא CKD" and miss the
    denial, and would take the word-for-word "before 2 years" for no date. `also` holds more names, as keys.
    """
    translators = _translators(clinical)
    if not _OTHER_SCRIPT.search(text) and (_is_a_name(text, clinical) or translators.detect(text) == "en"):
        return text
    rendering = translators.to_english(text)
    is_whole = not rendering.untranslated and not _OTHER_SCRIPT.search(rendering.english)
    is_known = key(rendering.english) in also or _is_a_name(rendering.english, clinical)
    return rendering.english if is_whole and is_known else None


def _is_a_name(text: str, clinical: Clinical) -> bool:
    is_a_measure = measure_of(text) and not WORD.search(without_measuring(text))
    return bool(is_a_measure or clinical.named(text))


@lru_cache(1)
def _translators(clinical: Clinical) -> Translators:
    return Translators(clinical.vocabulary)
