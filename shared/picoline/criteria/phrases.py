"""How limits, windows and nesting are put to a person, the same in every output."""

from collections.abc import Sequence
from decimal import Decimal

from picoline.criteria.records import Criterion, Logic, NumericThreshold, RegistryLimits, TemporalConstraint

LOGIC: dict[Logic, str] = {"all": "all of", "any": "any of", "except": "except"}
_SIGNS = {">=": "≥", "<=": "≤", ">": ">", "<": "<", "==": "="}


def limit_phrase(limit: NumericThreshold) -> str:
    """Such as "age ≥ 18 years", "BMI 27 to 40 kg/m²" or "eGFR ≥ 25 and < 60"."""
    value = _number(limit.value)
    if limit.comparator != "range":
        bounds = f"{_SIGNS[limit.comparator]} {value}"
    else:
        upper = "?" if limit.upper_value is None else _number(limit.upper_value)
        bounds = f"{value} to {upper}"
        if False in (limit.lower_inclusive, limit.upper_inclusive):
            above = ">" if limit.lower_inclusive is False else "≥"
            below = "<" if limit.upper_inclusive is False else "≤"
            bounds = f"{above} {value} and {below} {upper}"
    return " ".join(filter(None, (limit.variable, bounds, limit.unit)))


def window_phrase(window: TemporalConstraint) -> str:
    """Such as "within 6 months (screening)". The record does not say on which side a window lies."""
    if window.relation in ("before", "after"):
        return " ".join(filter(None, (window.duration, window.relation, window.reference_point)))
    phrase = f"{window.relation.replace('_', ' ')} {window.duration}"
    return f"{phrase} ({window.reference_point})" if window.reference_point else phrase


def flag_phrase(flag: str) -> str:
    code, colon, detail = flag.partition(":")
    return code.replace("_", " ") + colon + detail


def paths(criteria: Sequence[Criterion]) -> dict[str, tuple[str, ...]]:
    """Each criterion's labels from the top level down, by id. The second bullet in a list is "•2"."""
    found: dict[str, tuple[str, ...]] = {}
    bullets: dict[object, int] = {}
    for criterion in criteria:
        siblings = criterion.parent_id or (criterion.criteria_type, criterion.source_section)
        if not criterion.label:
            bullets[siblings] = bullets.get(siblings, 0) + 1
        above = found.get(criterion.parent_id or "", ())
        found[criterion.id] = (*above, criterion.label or f"•{bullets[siblings]}")
    return found


def _number(value: float) -> str:
    return f"{Decimal(repr(value)).normalize():f}"


def registry_phrase(limits: RegistryLimits | None) -> str:
    fields = dict(limits) if limits else {}
    return " · ".join(f"{name.replace('_', ' ')} {value.lower()}" for name, value in fields.items() if value)
