"""Time windows: their length, their relation and the event they are counted from."""

from picoline.criteria.records import Relation, TemporalConstraint
from picoline.criteria.rules.vocabulary import CUES
from picoline.language.cues import Span, behind, pattern
from picoline.language.quantities.comparators import comparator_before
from picoline.language.quantities.quantity import Quantity
from picoline.language.quantities.units import TIME_UNITS
from picoline.language.source import Source

MEASURED = pattern(CUES.words("measured"))
_MEASURED_BEFORE = pattern(rf"{CUES.words('measured')}[^0-9;.,]{{0,30}}$")
_MEASURED_AFTER = pattern(r"'?\s(?:of\s)?(?:gestation|pregnan|amenorrh|life expectancy)")
_WITHIN = pattern(rf"{CUES.words('within')}(?: (?:the|an?|last|past|previous|period of|first)){{0,4}} ?\(?$")
_ELAPSED = pattern(r" (?:must|should) have (?:elapsed|passed)")
_OVER_A = pattern(r"over (?:an?|the) ")
_FOR = pattern(r"\bfor\s(?:the (?:last|past|previous)\s|a period of\s)?$")
_DIRECTION = pattern(
    r"(?:,? ?\(?or [0-9]{1,2} [^,;.()]{0,50}?)?(?: ?\([^()]{0,60}\))?(?:,? whichever is \w+)?[),]{0,2}"
    r"(?: period| immediately)?[ -]"
    rf"(?:(?P<before>{CUES.words('before')})|(?P<after>{CUES.words('after')})|of\b)"
)
_OF_THE_DRUG = pattern(r" of (?:the|that) (?:\w+ )?(?:drug|agent|product)\b")
_REFERENCE = pattern(r"[\s-]{1,3}(?:the\s)?((?:[^,;:.()\[\]]|\.[0-9]){1,80})")
_REFERENCE_END = pattern(rf"(?:^|\s){CUES.words('reference_ends')}")
_UNNUMBERED = pattern(
    r"\b(?:(?P<recent>(?:(?:within|in|during|over|for) )?(?:the )?(?:last|past|previous|preceding|next)"
    r"|(?:within|in|during) the prior|within (?:an?|the)|in the(?= \w+ (?:prior|before|preceding)))|an?)"
    r"[ -](?P<half>half[ -](?:an? )?)?(?P<unit>year|month|week|day|hour)\b(?! of life)"
)

Window = tuple[Span, TemporalConstraint]


def is_window(text: str, quantity: Quantity) -> bool:
    """For a quantity that is no age."""
    measured = behind(_MEASURED_BEFORE, text, quantity.start) or _MEASURED_AFTER.match(text, quantity.end)
    return quantity.unit in TIME_UNITS and not measured


def window(source: Source, quantity: Quantity) -> Window:
    text = source.text
    amount = f"{quantity.value:g}" + (
        f"-{quantity.upper_value:g}" if quantity.upper_value is not None else ""
    )
    unit = quantity.unit or ""
    if amount == "1":
        unit = "half-life" if unit == "half-lives" else unit.removesuffix("s")
    start, relation = quantity.start, _relation(quantity.comparator)
    if _ELAPSED.match(text, quantity.end):
        relation = relation or "at_least"
    if _OVER_A.match(text, start):  # "over a 2 month period" means during it.
        relation = "within"
    if lead := behind(_FOR, text, start, 24):
        return _anchored(source, (lead.start(), quantity.end), f"{amount} {unit}", relation, "at_least")
    if lead := behind(_WITHIN, text, start, 40):
        start, relation = lead.start(), relation or "within"
    return _anchored(source, (start, quantity.end), f"{amount} {unit}", relation, "within")


def share_anchor(first: Window, second: Window) -> None:
    """In "within 4 weeks or 5 half-lives before dosing" both lengths count the same way."""
    one, other = first[1], second[1]
    other.relation = one.relation
    one.reference_point = one.reference_point or other.reference_point


def unnumbered_windows(source: Source) -> list[Window]:
    """Such as "in the past year" and "more than a month"."""
    text, found = source.text, []
    for match in _UNNUMBERED.finditer(text):
        cue = comparator_before(text, match.start())
        duration = f"{0.5 if match['half'] else 1} {match['unit'].lower()}"
        if match["recent"] and match["unit"].lower() != "day":
            found.append(_anchored(source, match.span(), duration, "within", "within"))
        elif cue and not match["recent"]:
            span = (cue.start, match.end())
            found.append(_anchored(source, span, duration, _relation(cue.comparator), "within"))
    return found


def _relation(comparator: str | None) -> Relation | None:
    if comparator in (">", ">="):
        return "at_least"
    return "within" if comparator in ("<", "<=") else None


def _anchored(
    source: Source, span: Span, duration: str, relation: Relation | None, fallback: Relation
) -> Window:
    text, (start, end) = source.text, span
    reference = None
    drug = _OF_THE_DRUG.match(text, end) if "half-li" in duration else None
    direction = _DIRECTION.match(text, drug.end() if drug else end)
    # "Within 7 days of screening" has a reference point; "7 days of fever" has none.
    if direction and (direction["before"] or direction["after"] or relation == "within"):
        if direction["before"] or direction["after"]:
            relation, end = relation or ("before" if direction["before"] else "after"), direction.end()
        open_ended = not direction.group().lower().endswith(("ago", "ly", "earlier", "later", "thereafter"))
        if open_ended and (phrase := _REFERENCE.match(text, direction.end())):
            stop = _REFERENCE_END.search(phrase[1])
            length = len(phrase[1][: stop.start() if stop else None].rstrip())
            if length:
                end = phrase.start(1) + length
                reference = source.quote(phrase.start(1), end)
    constraint = TemporalConstraint(
        duration=duration,
        relation=relation or fallback,
        reference_point=reference,
        quote=source.quote(start, end),
    )
    return (start, end), constraint
