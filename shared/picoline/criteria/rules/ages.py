"""Tells an age from any other length of time."""

from picoline.criteria.rules.vocabulary import CUES
from picoline.language.cues import behind, pattern
from picoline.language.quantities.quantity import Quantity
from picoline.language.quantities.units import TIME_UNITS

_AGE = CUES.words("age")
_LINK = rf"(?:[ ,:()\[=-]|{CUES.words('links')})"
_AGE_JUST_BEFORE = pattern(rf"(?<!-for-)(?<!for ){_AGE}{_LINK}{{0,12}}$|\b(?:older|younger) $")
_OTHER_SUBJECT = r"\b(?:for|within|past|last|since|history|duration|with|and)\b"
_AGE_BEFORE = pattern(rf"(?<!of ){_AGE}(?!-)(?:(?!{_OTHER_SUBJECT})[^0-9;.]){{0,50}}$")
_AGE_AFTER = pattern(rf"[\s)-]{{0,3}}{CUES.words('age_after')}")
_OTHER_END_IS_AGE = pattern(r",? (?:and|or|but) [^0-9,;.]{1,26}[0-9]{1,3} ?(?:years|yrs)[ -](?:of age|old)\b")
_AGE_INSIDE = pattern(r"\b(?:age[ds]?|older|younger|old)\b|y/?o\b")
_PERSON_BEFORE = pattern(rf"{CUES.words('people')}{_LINK}{{0,9}}$")
_NOTHING_BEFORE = pattern(r"(?:\W|\b(?:be|being|is|are|must|not)\b){0,9}")
_SPAN_OF_SOMETHING = pattern(rf" ?{CUES.words('spans')}")
_CLAUSE_ENDS = pattern(r" ?(?:[,;.)]|$)| (?:who|and|with|or|at)\b")
_OVER_OR_UNDER = pattern(r"(?:be )?(?:over|under) ")
_JOINED = pattern(r"(?:[\s,()/&-]|\b(?:and|or|but|to|of age|old|inclusive)\b){0,9}")
_AGE_AT_EVENT = pattern(r"\bage (?:at|of) (?:first |disease |symptom )?(?:diagnosis|onset)\b")


def is_age(text: str, quantity: Quantity, previous_age: Quantity | None) -> bool:
    if quantity.unit is not None and quantity.unit not in TIME_UNITS:
        return False
    start, end = quantity.start, quantity.end
    if _AGE_AFTER.match(text, end) or behind(_AGE_JUST_BEFORE, text, start):
        return True
    shares_unit = end == quantity.number.end and quantity.unit == "years"
    if shares_unit and _OTHER_END_IS_AGE.match(text, end):  # "≥ 20 and ≤ 80 years of age"
        return True
    if _SPAN_OF_SOMETHING.match(text, end):
        return False
    if previous_age and _JOINED.fullmatch(text, previous_age.end, max(start, previous_age.end)):
        return True
    about_a_person = bool(behind(_PERSON_BEFORE, text, start))
    if _AGE_INSIDE.search(text, start, end):
        return quantity.unit in (None, "years") or start < 20 or about_a_person
    if quantity.unit is None:
        opens = _OVER_OR_UNDER.fullmatch(text, 0, quantity.number.start)
        adult = quantity.value >= 12 and (about_a_person or opens) and _CLAUSE_ENDS.match(text, end)
        return bool(adult or behind(_AGE_AT_EVENT, text, start, 30))
    if behind(_AGE_BEFORE, text, start):
        return True
    return quantity.unit == "years" and bool(about_a_person or _NOTHING_BEFORE.fullmatch(text, 0, start))


def age_name(text: str, quantity: Quantity) -> str:
    """Age at diagnosis is not the age that a person has now."""
    event = behind(_AGE_AT_EVENT, text, quantity.start, 40)
    return event.group().capitalize() if event else "Age"
