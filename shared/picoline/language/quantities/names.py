"""Tells numbers that name something (type 2, CYP3A4, Section 5.2) from numbers that measure."""

from picoline.language.cues import behind, pattern
from picoline.language.quantities.numbers import Number
from picoline.language.quantities.tables import CUES

_NAMED_BY = pattern(rf"{CUES.words('name_before')}(?:[\s#.)-]{{0,3}}|\s\(?v)$|#\s?$")
_NAMES = pattern(rf"[\s-]?{CUES.words('name_after')}(?!\s(?:per)?centile)")
_IN_A_WORD = pattern(
    r"(?:[a-zα-ω]-?|\b(?:t|inv|del) ?\((?:[0-9]{1,2}[;:,])?|\^|[a-z][0-9]{1,4}[./]|[0-9]\.)$"
)
_RUN_TOGETHER = pattern(
    r"\b(?:aged?|than|least|over|under|between|and|to|of|within|last|past|grade|ecog|asa|bmi|score)$"
    r"|(?:[0-9]\s?(?:years?|months?|kg|mg|cm|mm|y)|score|aged?)-$"
)
_CODE_GOES_ON = pattern(
    r"(?-i:[A-Z][0-9]|[a-w][A-Z][a-z]|[pq](?![a-z])|[A-WYZ]{2,}(?![a-z]))|\.[0-9]|:[0-5][0-9] ?(?:[ap]\.?m|h)"
)
_LEADS_ON = r"[\s:=()\[\]]|\b(?:of|is|be|must|a|either|between|from|functional)\b"
_SCALE = pattern(rf"{CUES.words('scales')}(?:{_LEADS_ON}){{0,8}}$")
_SUBSTAGE = pattern(r"[a-c][0-9]?\b")
_CALENDAR_YEAR = pattern(r"(?:19|20)[0-9]{2}(?![0-9])")
_LIST_MARK = pattern(r"(?:^|[.;:,]\s?|\s\(|\[)$")


def is_part_of_word(text: str, number: Number) -> bool:
    """CYP3A4, COVID-19, 5.2.1: no comparator or unit makes a measurement of these."""
    if number.spelling != "digits":
        return False
    return bool(behind(_IN_A_WORD, text, number.start, 9)) and not behind(
        _RUN_TOGETHER, text, number.start, 10
    )


def names_what_follows(text: str, number: Number) -> bool:
    return bool(_NAMES.match(text, number.end))


def follows_a_name(text: str, number: Number) -> bool:
    return bool(behind(_NAMED_BY, text, number.start, 16))


def is_label(text: str, number: Number) -> bool:
    """A code, a calendar year, a citation or the mark of a list that runs within the sentence."""
    if _CODE_GOES_ON.match(text, number.end) or _CALENDAR_YEAR.match(text, number.start):
        return True
    closed = text[number.end : number.end + 1] in (")", "]") or text[number.end : number.end + 2] == ". "
    return closed and number.end - number.start <= 2 and bool(behind(_LIST_MARK, text, number.start, 2))


def is_substage(text: str, number: Number) -> bool:
    """Stage IIIB is no point on a number line."""
    return bool(_SUBSTAGE.match(text, number.end))


def on_a_scale(text: str, position: int) -> bool:
    """Whether a word such as "grade" or "ECOG" leads up to this position."""
    return bool(behind(_SCALE, text, position, 40))
