"""Compares what the model says with what the user wrote."""

import re

from picoline.core.frameworks import FrameworkField
from picoline.language.folding import fold
from picoline.language.quantities.numbers import number_words, numbers_in

# A detail that narrows a question: how English says it, and what else shows that the user did.
# Czech is without diacritics. Hebrew is matched inside words, because of its prefixes.
_QUALIFIERS = (
    (r"type", r"\btyp|\bt[12]d|\bdm ?[12]|סוג|טייפ"),
    (
        r"elderly|older|old (?:people|adults|patients)|geriatric|seniors?",
        r"\bold\b|\baged\b|\bstar(?:s|[yie]\b|yc|ym|ec|ci)|senior|geriatr"
        r"|קשיש|זקנ|זקן|הגיל השלישי|גריאטר|מבוגרים יותר",
    ),
    (r"adults?", r"dospel|\bold|elderly|senior|\bstars|קשיש|בוגר"),
    (r"child(?:ren|hood)?|pa?ediatric", r"\bkids?\b|\bde[tc]|\bdit|pediatr|ילד"),
    (r"adolescents?|teenagers?", r"\bteen|youth|adolesc|dospiv|mladist|מתבגר|נוער"),
    (r"infants?|newborns?|neonat\w+", r"\bbab[yi]|kojen|novoroz|תינוק|ילוד"),
    (
        r"wom[ae]n|females?",
        r"girl|mother|pregnan|\bzen|pacientk|tehotn|\bmat[ek]|נשים|אישה|נשי|יולדות|מטופלות|חולות",
    ),
    (r"m[ae]n|males?", r"\bboy|\bmuz|גבר"),
    (r"pregnan\w+|gestational", r"tehot|gestac|gravid|ה[י]?ריון|הריונ|הרות"),
    (r"acute", r"akut|חריף|חריפ|אקוט|\bחדה?\b"),
    (r"chronic", r"chronic|\bcopd|\bckd|chopn|כרוני"),
    (r"severe", r"\btez[kc]|zavazn|\bvazn|חמור|קשה|קשים"),
    (r"mild", r"\bmirn|\bleh[kc]|קל"),
    (r"moderate", r"stredn|בינוני|מתון"),
    (r"advanced|metastatic", r"pokrocil|metasta|מתקד|גרורת"),
    (r"obese|obesity|overweight", r"\bobez|nadvah|השמנ|שמנים|עודף משקל"),
    (r"hospitali[sz]ed|inpatients?", r"hospital|nemocnic|אשפז|אושפז|אשפוז|בית חולים"),
    (r"oral", r"oraln|\bust|mouth|פומי|פה"),
    (r"intravenous", r"\biv\b|intraven|nitroziln|וריד"),
    (r"(?:high|low)[- ]dose", r"\bdos|davk|מינו"),
    (r"randomi[sz]ed", r"\brcts?\b|randomiz|אקראי"),
    (r"placebo", r"placeb|פלצבו|פלסבו|אינבו"),
)
_NUMBER = re.compile(r"(?<![\w.])(?<![a-z]-)\d+(?:\.\d+)?")
_TYPE = re.compile(r"\btype[- ](i{1,3})\b")
_REMOVAL = re.compile(
    r"\b(?:remove|clear|delete|drop|forget|without|no|not|none|instead|only|change"
    r"|smaz\w*|vymaz\w*|odstran\w*|zrus\w*|bez|zadn\w+|jen|pouze|zmen\w*)\b|מחק|הסר|בטל|בלי|ללא|\bרק\b"
)
_FILLERS = frozenset({"the", "and", "with", "for", "who", "patients", "people"})


def folded(text: str) -> str:
    return " ".join(fold(text).split())


def quoted_from(quote: str, text: str) -> str | None:
    """The words of `text` that `quote` repeats, whatever its case and spacing."""
    words = r"\s+".join(map(re.escape, quote.split()))
    found = re.search(rf"(?<![^\Wא-ת]){words}(?!\w)", text, re.IGNORECASE) if words else None
    return found[0] if found else None


def additions(english: str, source: str) -> list[str]:
    """The numbers and qualifiers of a value for which `source`, in any of the languages, has no ground."""
    value, source = (
        _TYPE.sub(lambda roman: f"type {len(roman[1])}", _plain_numbers(english)),
        _plain_numbers(source),
    )
    added = [
        found[0]
        for said, grounds in _QUALIFIERS
        if (found := re.search(rf"\b(?:{said})\b", value))
        and not re.search(rf"\b(?:{said})\b|{grounds}", source)
    ]
    stated = numbers_in(source.upper()) | _spelt(source)  # Roman numerals are read only in capitals.
    added += [number for number in _NUMBER.findall(value) if float(number) not in stated]
    return list(dict.fromkeys(added))


def asks_for(field: FrameworkField, old: str, new: str, message: str) -> bool:
    """Whether the message holds what the change brings, or asks for what it removes."""
    said, before, after = _stems(message), _stems(old), _stems(new)
    if brought := after - before:
        return 2 * len(brought & said) > len(brought)
    named = names(field, message)
    if named and after and after <= said:
        return True
    return bool(
        _REMOVAL.search(folded(message)) and (named or (before - after) & said or (after and after <= said))
    )


def names(field: FrameworkField, message: str) -> bool:
    """By label, or by key as in "C: placebo" and "clear C". A key alone may be a word, as "I" is."""
    key, text = re.escape(field.key), " ".join(message.split())
    return bool(re.search(rf"\b{key} ?[:=]| {key}(?:[.!,]|$)", text)) or field.label.lower() in folded(text)


def _spelt(source: str) -> set[float]:
    """As `spelt_numbers`, for a text that may have been typed without diacritics."""
    words = [*number_words("counts").items(), *number_words("implies").items()]
    return {value for value, names in words if re.search(rf"\b[א-ת]?(?:{fold(names)})\b", source)}


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", folded(text))
    return {w.removesuffix("s")[:6] for w in words if (len(w) > 2 or w.isdigit()) and w not in _FILLERS}


def _plain_numbers(text: str) -> str:
    ungrouped = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", folded(text))
    return re.sub(r"(?<=\d),(?=\d)", ".", ungrouped)
