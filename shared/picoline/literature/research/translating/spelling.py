"""Numbers written as words, which a translation may turn into digits, or the other way round."""

import re
from collections import Counter

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_SMALL += " sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: value * 10 for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
    | {"once": 1, "single": 1, "twice": 2, "twofold": 2, "threefold": 3, "fourfold": 4}
)
_WORD = "|".join([*_VALUES, "hundred", "thousand"])
_ENGLISH = re.compile(
    rf"\b(?:{_WORD})(?:(?:(?<=hundred) and |(?<=thousand),? and |[ -])(?:{_WORD})\b){{0,8}}\b", re.IGNORECASE
)
_CZECH_AND_HEBREW = {
    value: re.compile(rf"\b[ובלמהכש]{{0,2}}(?:{words})\b", re.IGNORECASE)
    for value, words in {
        "1": r"jed(?:en|n[aoué]|no[uhm]\w*|né\w+|ním|nolet\w+)|první\w*|אח[דת]|ראשו[ןנ]ה?",
        "2": r"dv[aě]\w*|dvo[uj]\w*|druh[ýéáo]\w*|שני|שתי|שניים|שתיים|שנתיים|חודשיים|שבועיים|יומיים|שעתיים",
        "3": r"tři|tří|tří(?:let|měs|týd|den)\w+|třikrát|tře(?:ch|mi?|tí\w*)|troj\w+|שלוש[הת]?|שלישית?",
        "4": r"čtyř(?!ic)\w*|čtvrt[ýéáo]\w*|ארבע[הת]?",
        "5": r"pět(?:i\w*|krát)?|pát[ýéáo]\w*|חמש|חמיש[הי]",
        "6": r"šest(?!n)\w*|שש|שיש[הי]",
        "7": r"sedm(?![nd])\w*|שבעה?",
        "8": r"osm(?![nd])\w*|שמונה",
        "9": r"devět|devíti\w*|תשעה?",
        "10": r"deset\w*|עשרה?",
        "12": r"dvanáct\w*",
    }.items()
}


def spelt_in_english(text: str) -> Counter[str]:
    return Counter(str(value) for run in _ENGLISH.findall(text) for value in _values(run.lower()))


def spelt_in_translation(text: str, value: str) -> int:
    words = _CZECH_AND_HEBREW.get(value)
    return len(words.findall(text)) if words else 0


def _values(run: str) -> list[int]:
    """ "two hundred and six" is one number, and "two six-week" two."""
    values: list[int] = []
    for word in re.findall(r"\w+", run.replace(" and ", " ")):
        last = values[-1] if values else 0
        if word in ("hundred", "thousand"):
            scale = 100 if word == "hundred" else 1000
            values[-1:] = [last - last % 1000 + (last % 1000 or 1) * scale]
        elif last >= 20 and last % (10 if _VALUES[word] < 10 else 100) == 0:
            values[-1] += _VALUES[word]
        else:
            values.append(_VALUES[word])
    return values
