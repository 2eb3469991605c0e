"""Time windows, and which lengths of time are ages instead."""

from picoline.criteria.records import Relation, TemporalConstraint
from picoline.criteria.rules.comparators import comparator_before
from picoline.criteria.rules.cues import Span, behind, pattern, words
from picoline.criteria.rules.quantities import Quantity
from picoline.criteria.rules.units import TIME_UNITS

_AGE_BEFORE = pattern(
    rf"{words('time', 'age')}(?!-)(?:(?!\b(?:for|within|past|last|least \w+ \w+|since|history|duration|with)\b)[^0-9;.]){{0,40}}$"
)
_AGE_AFTER = pattern(rf"[\s)-]{{0,3}}{words('time', 'age_after')}")
_AGE_INSIDE = pattern(r"\b(?:age[ds]?|older|younger|old)\b|y/?o\b")
_PERSON_BEFORE = pattern(
    rf"{words('time', 'people')}(?:[\s,:(]|\b(?:who|are|is|be|must|of|from|were|not)\b){{0,9}}$"
)
_NOTHING_BEFORE = pattern(r"^(?:\W|\b(?:be|being|is|are|must|not)\b){0,9}$")
_SPAN_OF_SOMETHING = pattern(
    r"\s?(?:of|since|after|from|before|prior|post|ago|following|history|duration|experience)\b"
)
_JOINED = pattern(r"(?:[\s,()]|\b(?:and|or|but|to|of age|old|inclusive)\b|[-/&]){0,9}")
MEASURED = pattern(words("time", "measured"))
_MEASURED_BEFORE = pattern(rf"{words('time', 'measured')}[^0-9;.,]{{0,30}}$")
_MEASURED_AFTER = pattern(r"'?\s(?:of\s)?(?:gestation|pregnan|amenorrh|life expectancy)")
_WITHIN = pattern(
    rf"{words('time', 'within')}(?:\s(?:the|a|an|last|past|previous|period of|first))*\s{{0,3}}\(?$"
)
_FOR = pattern(r"\bfor\s(?:the (?:last|past|previous)\s|a period of\s)?$")
_DIRECTION = pattern(
    r"(?:\s?\([^()]{0,60}\))?(?:,? (?:or [^,;.]{0,30},? ?\(?)?whichever is \w+\)?,?| or [0-9]{1,2} half-lives)?"
    rf"(?: period| immediately)?[\s-]{{1,3}}(?:(?P<before>{words('time', 'before')})|(?P<after>{words('time', 'after')})|of\b)"
)
_REFERENCE = pattern(r"[\s-]{1,3}(?:the\s)?((?:[^,;:.()\[\]]|\.[0-9]){1,80})")
_REFERENCE_END = pattern(rf"(?:^|\s){words('time', 'reference_ends')}")
_UNNUMBERED = pattern(
    r"\b(?:(?P<recent>(?:(?:within|in|during|over|for) )?(?:the )?(?:last|past|previous|preceding|next)"
    r"|(?:within|in|during) the prior|within (?:an?|the))|(?P<half>half )?an?) (?P<unit>year|month|week|day|hour)\b(?! of life)"
)

Window = tuple[Span, TemporalConstraint]


def is_age(text: str, quantity: Quantity, previous_age: Quantity | None) -> bool:
    if quantity.unit is not None and quantity.unit not in TIME_UNITS:
        return False
    start, end = quantity.start, quantity.end
    if _AGE_AFTER.match(text, end):
        return True
    if _SPAN_OF_SOMETHING.match(text, end) and not behind(_AGE_BEFORE, text, start, 12):
        return False
    if previous_age and _JOINED.fullmatch(text, previous_age.end, max(start, previous_age.end)):
        return True
    if behind(_AGE_BEFORE, text, start, 50 if quantity.unit else 20):
        return True
    if _AGE_INSIDE.search(text, start, end):
        return quantity.unit in (None, "years") or start < 20 or bool(behind(_PERSON_BEFORE, text, start))
    alone = start < 20 and _NOTHING_BEFORE.match(text[:start])
    if quantity.unit is None:
        ends_clause = not text[end : end + 2].strip().isalpha() or text[end:].startswith(
            (" who", " and", " with")
        )
        return quantity.value >= 12 and ends_clause and bool(behind(_PERSON_BEFORE, text, start))
    return quantity.unit == "years" and bool(alone or behind(_PERSON_BEFORE, text, start))


def is_window(text: str, quantity: Quantity) -> bool:
    """For a quantity that is no age."""
    measured = behind(_MEASURED_BEFORE, text, quantity.start) or _MEASURED_AFTER.match(text, quantity.end)
    return quantity.unit in TIME_UNITS and not measured


def window(original: str, text: str, quantity: Quantity) -> Window:
    amount = f"{quantity.value:g}" + (
        f"-{quantity.upper_value:g}" if quantity.upper_value is not None else ""
    )
    unit = quantity.unit or ""
    if amount == "1":
        unit = "half-life" if unit == "half-lives" else unit.removesuffix("s")
    start, relation = quantity.start, _relation(quantity.comparator)
    if lead := behind(_FOR, text, start, 24):
        return _anchored(
            original, text, (lead.start(), quantity.end), f"{amount} {unit}", relation, "at_least"
        )
    if lead := behind(_WITHIN, text, start, 40):
        start, relation = lead.start(), relation or "within"
    return _anchored(original, text, (start, quantity.end), f"{amount} {unit}", relation, "within")


def unnumbered_windows(original: str, text: str) -> list[Window]:
    """Such as "in the past year" and "more than a month"."""
    found = []
    for match in _UNNUMBERED.finditer(text):
        cue = comparator_before(text, match.start())
        duration = f"{0.5 if match['half'] else 1} {match['unit'].lower()}"
        if match["recent"] and match["unit"].lower() != "day":
            found.append(_anchored(original, text, match.span(), duration, "within", "within"))
        elif cue and not match["recent"]:
            span = (cue.start, match.end())
            found.append(_anchored(original, text, span, duration, _relation(cue.comparator), "within"))
    return found


def _relation(comparator: str | None) -> Relation | None:
    if comparator in (">", ">="):
        return "at_least"
    return "within" if comparator in ("<", "<=") else None


def _anchored(
    original: str, text: str, span: Span, duration: str, relation: Relation | None, fallback: Relation
) -> Window:
    start, end = span
    reference = None
    if direction := _DIRECTION.match(text, end):
        if direction["before"] or direction["after"]:
            relation, end = relation or ("before" if direction["before"] else "after"), direction.end()
        open_ended = not direction.group().lower().endswith(("ago", "ly", "earlier", "later", "thereafter"))
        if open_ended and (phrase := _REFERENCE.match(text, direction.end())):
            stop = _REFERENCE_END.search(phrase[1])
            length = len(phrase[1][: stop.start() if stop else None].rstrip())
            if length:
                end = phrase.start(1) + length
                reference = original[phrase.start(1) : end]
    constraint = TemporalConstraint(
        duration=duration, relation=relation or fallback, reference_point=reference, quote=original[start:end]
    )
    return (start, end), constraint
