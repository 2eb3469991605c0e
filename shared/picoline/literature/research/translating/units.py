"""Units as English, Czech and Hebrew write them, each read to one spelling. The lists are model-written."""

import re

TIMES = {
    "s": r"s|secs?|seconds?|sekund\w*|vteřin\w*|שניות",
    "min": r"mins?|minut\w*|ה?דקות|דקה",
    "h": r"h|hrs?|hours?|hod|hodin\w*|ה?שעות|שעה",
    "day": r"d|days?|den|dn(?:y|í|ů|e|i|u|ech|em)|denní\w*|ה?ימים|ימי|יום|יממה",
    "week": r"wks?|weeks?|týd(?:en|n\w+|enní\w*)|ה?שבועות|שבוע",
    "month": r"mos?|months?|měsíc\w*|měsíční\w*|ה?חודשים|חודשי?",
    "year": r"y|yrs?|years?|let|let(?:ech|y|[ýéáí]\w*|ou)|rok\w{0,2}|roce|roční\w*|ה?שנים|שנה|שנות",
}
_OTHERS = {
    "%": r"%|per ?cent|percentage|procent\w*|p\. ?b\.|(?:נקודות )?אחוז\w*",
    "‰": r"‰|promile",
    "mmHg": r"mm ?hg|ממ\"כ|מ\"מ כספית",
    "°C": r"[°º] ?c|degrees? c(?:elsius)?|stup\w+ celsia|מעלות צלזיוס",
    "°F": r"[°º] ?f|degrees? f(?:ahrenheit)?",
    "kg": r"kilogram\w*|ק\"ג|קילוגרם",
    "mg": r"mill?igram\w*|מ\"ג|מיליגרם",
    "μg": r"mcg|ug|mi[ck]rog(?:ram\w*)?|מק\"ג|מיקרוגרם",
    "ng": r"nanogram\w*|ננוגרם|נ\"ג",
    "g": r"gram(?:s|y|ů|u|ech)?|גרם",
    "ml": r"mill?ilit\w+|מ\"ל|מיליליטר",
    "dl": r"decilit\w+|ד\"ל|דציליטר",
    "μl": r"ul|mi[ck]rol(?:it\w+)?|מיקרוליטר",
    "l": r"lit(?:er|re)s?|litr\w*|ליטר(?:ים)?",
    "mmol": r"mill?imol\w*|מילימול|ממול",
    "μmol": r"umol|mi[ck]romol\w*|מיקרומול",
    "km": r"kilomet\w+|ק\"מ",
    "cm": r"centimet\w+|ס\"מ",
    "mm": r"mill?imet\w+|מ\"מ",
    "μm": r"um|mi[ck]ro(?:ns?|met\w+)|מיקרומטר",
    "m": r"met(?:er|re)s?|metr(?:y|ů|u|ech)?|מטר(?:ים)?|מ\"ר",
    "iu": r"iu|m\.j\.|יחב\"ל",
    "million": r"mill?i[oó]n\w*|mil\.|מיליון",
    "billion": r"billions?|miliard\w*|mld\.?|מיליארד",
}
_SYMBOL = r"[kdcmμnpf]?(?:mol|g|l|m)|[mμ]?iu|meq|[mμn]s|[cm]?gy|[kmg]?hz|k?da|kpa|kcal|kj|[mk]v|[mg]bq|ppm"
_NAMES = [*_OTHERS, *TIMES]
_ATOM = re.compile(
    "(?:"
    + "|".join(f"({words})" for words in (*_OTHERS.values(), *TIMES.values(), _SYMBOL))
    + r")(?:(?<=%)|(?![^\W\d]|\"\w))",
    re.IGNORECASE,
)
# Czech writes an ordinal with a full stop: "ve 12. týdnu".
_GAP = re.compile(r"\. (?=týd|měs|d[en]|ro[ck]|hod|minut)| ?[-־]? ?")
_PER = re.compile(r"(?:2|\(2\))?(?: ?/ ?| per | na | za | ל-?)")
_EVERY = {
    "day": re.compile(r" (?:daily|a day|denně|ביום)\b"),
    "week": re.compile(r" (?:weekly|a week|týdně|בשבוע)\b"),
    "year": re.compile(r" (?:yearly|annually|a year|ročně|בשנה)\b"),
}
_TIME_BEFORE = {name: re.compile(rf"(?:\b|ב)(?:{words}) $", re.IGNORECASE) for name, words in TIMES.items()}
_AGE_BEFORE = re.compile(r"(?:\baged?|věku?|גיל\w*|בני|בנות|בן|בת) (?:\w+ )?[<>≤≥]? ?$")


def unit_at(text: str, position: int) -> tuple[tuple[str, ...], int]:
    """The unit that follows a number, such as ("mg", "kg", "day"), and where it ends."""
    parts: list[str] = []
    joint = _PER.match(text, position) if text.startswith("/", position) else _GAP.match(text, position)
    while joint and len(parts) < 4 and (atom := _ATOM.match(text, joint.end())):
        index = (atom.lastindex or 1) - 1
        parts.append(_NAMES[index] if index < len(_NAMES) else _symbol(atom[0]))
        position = atom.end()
        joint = _PER.match(text, position)
    if parts:
        parts += [name for name, words in _EVERY.items() if words.match(text, position)]
    return tuple(parts), position


def time_before(text: str) -> str | None:
    """The unit that the words before a number give it: "week 12", "aged 65"."""
    if _AGE_BEFORE.search(text):
        return "year"
    return next((name for name, words in _TIME_BEFORE.items() if words.search(text)), None)


def _symbol(printed: str) -> str:
    # Millimolar is not a millimetre.
    return printed if printed.endswith("M") else printed.lower()
