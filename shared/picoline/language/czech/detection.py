"""Tells Czech from English, with or without diacritics."""

import re

from picoline.core.ports.vocabulary import Vocabulary
from picoline.language.czech.lexicon import WORDS, lexicon
from picoline.language.folding import fold, visible
from picoline.language.tokens import WORD

_SAMPLE = 2000
_SHORT_REPLY = re.compile(
    r"(?:(?:ok|a|tak),? )?(?:ne|jo|jj|nic|dik|dal|vic|u [a-z]{3,4}"
    r"|jen .{1,8}|(?:nad|pod|od|do) \d{2,4}(?: let)?)"
)
_PREPOSITION = re.compile(r"(?:(?<=[^\W\d]{2} )(?:u|ze|jen)|(?<=[a-z]{3}\. )(?:se?|u))(?= [^\W\d]{2})")
"""Between two words, where no unit or initial would stand. "S" only after a shortened one: "protein s"."""
_LATIN = re.compile(r"\b(?:per os|in (?:vitro|vivo|situ))\b")
_KINASE = re.compile(r"\bjak(?:[ -]?\d|[ -](?:inhibit(?:ors?|ion)|stat)\b)", re.I)
_CZECH_LETTER = re.compile("[ěřůťďňčšžýáíú]")
_CZECH_ENDING = re.compile(
    r"...(?:ick[ye]|[nkv]ych|[nkv]eho|nich|niho|ovani|itid[auy]|[ai]nem|[aio][lb]em|[fmp]ie)$"
)
_FUNCTION_WORD = re.compile(
    "jsou|jak[aeyou]*|ktery|ktere|nebo|bez|pri|proti|oproti|nez|muze|ano|nevim|neni|proc|kdyz"
    "|diky|dalsi|zpet|taky|jeste"
)

FUNCTION_WORDS: frozenset[str] = frozenset(WORDS["english_function_words"])
HOMOGRAPHS: frozenset[str] = frozenset(WORDS["homographs"])
"""English words that could be read as Czech ones, so prove nothing."""

_ENGLISH_SPELLING = re.compile(
    r"w|q|th|ph|ee|oo|ck$|ght|sh|ss|ll|c[ao]|(?:ing|tions?|[^o]ed|ive|ous|ers|ies|[dnt]s|ic)$"
)
_NEVER_CZECH = re.compile(
    r"w|q|th|ph|ght|..(?:ing|[st]ions?|[ai]ted|[il][sz]ed|ness|less|ous|ers|ies|ally|ents|ical|ity)$"
)


def looks_czech(text: str, vocabulary: Vocabulary) -> bool:
    """Names, abbreviations and words that both languages have are evidence for neither."""
    sample = _LATIN.sub("", visible(text[:_SAMPLE]))
    words = list(filter(str.isalpha, WORD.findall(sample)))
    if not text.isupper():
        words = [word for word in words if not word.isupper()]
    words = [word for word in words if not _is_a_name(word, text)]
    in_english = sum(word.lower() in FUNCTION_WORDS for word in words)
    in_czech = sum(_is_plainly_czech(word) for word in words)
    if in_english or in_czech:
        only_czech = any(word.islower() and not set("ěřů").isdisjoint(word) for word in words)
        return in_czech + only_czech > in_english
    doubtful = [
        word
        for word in map(str.lower, words)
        if len(word) > 3
        and word not in HOMOGRAPHS
        and not is_spelled_as_english(word)
        and not is_mesh_name(word, vocabulary)
    ]
    if _SHORT_REPLY.fullmatch(sample.strip(" .!?\n").lower()):
        return True
    if not doubtful:
        return bool(_PREPOSITION.search(sample)) and not any(map(is_surely_english, words))
    known = lexicon()
    doubtful = [word for word in doubtful if fold(word) not in known.english_words]
    in_czech = sum(known.has_word(word) or bool(_CZECH_ENDING.search(fold(word))) for word in doubtful)
    in_czech += len(_PREPOSITION.findall(sample))
    # "Chemo" is in the Czech glossary, but "pancreatic cancer" outvotes it.
    in_english = sum(
        is_spelled_as_english(word) and word in known.english_words and not known.is_written(word)
        for word in map(str.lower, words)
    )
    return (
        in_czech > 0
        and (in_english < 2 or in_czech >= in_english)
        and 3 * in_czech >= len(doubtful)
        and 5 * in_czech >= sum(len(word) > 2 for word in words)
    )


def _is_a_name(word: str, text: str) -> bool:
    """ "Jak" asks how, except in "jak inhibitors" and "Jak2"."""
    return word.lower() == "jak" and _KINASE.search(text[:_SAMPLE]) is not None


def _is_plainly_czech(word: str) -> bool:
    return bool(_FUNCTION_WORD.fullmatch(fold(word)) or (word.islower() and _CZECH_LETTER.search(word)))


def is_spelled_as_english(word: str) -> bool:
    return word.isascii() and _ENGLISH_SPELLING.search(word) is not None


def is_mesh_name(word: str, vocabulary: Vocabulary) -> bool:
    return word.isascii() and bool(vocabulary.lookup(word))


def is_surely_english(word: str) -> bool:
    """Stricter than `is_spelled_as_english`: a Czech word must not pass for translated."""
    return word.isascii() and _NEVER_CZECH.search(word) is not None
