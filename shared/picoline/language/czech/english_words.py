"""Signs that a word is English."""

import re

from picoline.core.ports.vocabulary import Vocabulary


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _words(
    """the of in with without for and or is are was were be been does did can could should such had
    would what which who how why when where than that this these those from at as it its an not
    among between after before during about have has any all their there they we you your our if
    into over under per more less please yes compared"""
)
HOMOGRAPHS = _words(
    """a i o u s z k v to do by on no my me pro ten let ale male nose pot past list led rod most set
    tape pat pad pads pas plot pole role site side stare lek leek nova novel nos vest pet rant rate
    rose rest dome den dne dale tri lide mole mile mode more mine same some sale tile tone tale vine
    vice zone pore pure pose pale paze bole care cure case data date dense dose due line lose late
    name note plane prove rude sour state type use vale vane ran run man men dehiscence emboli deny
    leper medium menu naval novo oval place plan poke poly prime senior senna septa septum sites
    sole star stars states step stria style such vase zebra struma situs situ inhibitory proto rete
    mana pylori coli novo vitro vivo tele"""
)
"""English words that could be read as Czech ones, so prove nothing."""

_ENGLISH_SPELLING = re.compile(
    r"w|q|th|ph|ee|oo|ck$|ght|sh|ss|ll|c[ao]|(?:ing|tions?|[^o]ed|ive|ous|ers|ies|[dnt]s|ic)$"
)
_NEVER_CZECH = re.compile(
    r"w|q|th|ph|ght|..(?:ing|[st]ions?|[ai]ted|[il][sz]ed|ness|less|ous|ers|ies|ally|ents|ical|ity)$"
)


def is_spelled_as_english(word: str) -> bool:
    return word.isascii() and _ENGLISH_SPELLING.search(word) is not None


def is_mesh_name(word: str, vocabulary: Vocabulary) -> bool:
    return word.isascii() and bool(vocabulary.lookup(word))


def is_surely_english(word: str) -> bool:
    """Stricter than `is_spelled_as_english`: a Czech word must not pass for translated."""
    return word.isascii() and _NEVER_CZECH.search(word) is not None
