"""Reads each number together with its comparator, its other end and its unit."""

from dataclasses import dataclass, replace

from picoline.criteria.records import Comparator
from picoline.criteria.rules import names
from picoline.criteria.rules.comparators import (
    MIRRORED,
    comparator_after,
    comparator_before,
    plus_after,
    unreadable_before,
)
from picoline.criteria.rules.cues import behind, pattern
from picoline.criteria.rules.numbers import Number
from picoline.criteria.rules.units import TIME_UNITS, read_unit

_MINUS = pattern(
    r"(?:(?:[<>≤≥=(:\ufffd]|\b(?:and|to|of|than|between|from|below|above|least))\s{0,2}-\s?|\bminus |[a-z)] -)$"
)
_PLUS = pattern(r"(?<![0-9])\+\s?$")
_DASH = pattern(r"(?:\s(?:of age|old))?\s{0,3}(?:-{1,2}|~|-?to-?|through|thru|until|till)\s{0,3}(?:age\s)?")
_UP_TO = pattern(r"(?: of age| old)? (?:and )?up to ")
_AND = pattern(r"(?:\s(?:of age|old))?(?: \(inclusive\))?\s{0,3}(?:and|&)\s{0,3}")
_LISTED = pattern(r"[abc]?\s?(?:,\s?(?:or |and )?|/|or |and |and/or |& )(?:(?:grade|class|stage|asa|nyha) )?")
_OR = pattern(r" or ")
_BETWEEN = pattern(r"\b(?:between|from|range of)(?: the)?(?: ages?)?(?: of)?[\s:]{1,3}$")
_REPEATED_IN_BRACKETS = pattern(r"\s?\([0-9]{1,3}\)")
_SIGN_THEN_NAME = pattern(r"\s{0,2}(<=|>=|[<>≤≥])\s{0,2}(?=[a-z][^<>≤≥,;]{0,40}[<>≤≥]|age\b|BMI\b)")
_ANOTHER_LIMIT = pattern(r"\s{0,2}(?:grade|class|stage|or\b)")
_EXCLUSIVE = pattern(r"[\s,(]{1,3}(?:exclusive|not inclusive|non-?inclusive)(?! of| breast)")
_SIGNS: dict[str, Comparator] = {"<": "<", ">": ">", "≤": "<=", "≥": ">=", "<=": "<=", ">=": ">="}


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    number: Number
    value: float
    unit: str | None = None
    comparator: Comparator | None = None
    upper_value: float | None = None
    inclusive: tuple[bool, bool] = (True, True)
    doubt: str | None = None
    """Why the reading may be wrong."""
    unreadable: bool = False
    """Its sign could not be read, so it must not be given one."""
    part: str | None = None
    """Which half of a blood pressure it is."""
    name_follows: bool = False
    """Written the other way round, as in "18 ≤ age"."""


def read_quantity(text: str, number: Number) -> Quantity:
    start, value = number.start, number.value
    if text[max(0, start - 1) : start] in "-+ " and (sign := behind(_MINUS, text, start, 12)):
        start = sign.start() + max(sign.group().rfind("-"), 0)
        value = -value
    elif sign := behind(_PLUS, text, start, 3):
        start = sign.start()
    end = number.end
    if number.spelling == "word" and (digits := _REPEATED_IN_BRACKETS.match(text, end)):
        end = digits.end()
    plus = plus_after(text, end)
    unit = read_unit(text, plus.end if plus else end)
    quantity = _settle_separator(text, Quantity(start, unit.end, number, value, unit.symbol))
    if unreadable_before(text, start):
        return replace(quantity, unreadable=True)
    if cue := comparator_before(text, start):
        quantity = replace(quantity, start=cue.start, comparator=cue.comparator)
        if cue.comparator != "==":
            return quantity
    if (
        cue := comparator_after(text, unit.end)
        or plus
        or (plus_after(text, unit.end) if unit.symbol == "years" else None)
    ):
        end = max(cue.end, unit.end)
        late = read_unit(text, end) if not unit.symbol else replace(unit, end=end)
        return replace(quantity, end=late.end, unit=late.symbol, comparator=cue.comparator)
    turned = _SIGN_THEN_NAME.match(text, unit.end)
    if turned and not _ANOTHER_LIMIT.match(text, turned.end()):
        return replace(quantity, end=turned.end(1), comparator=MIRRORED[_SIGNS[turned[1]]], name_follows=True)
    return quantity


def join(text: str, low: Quantity, high: Quantity) -> list[Quantity]:
    """What two neighbours state together, as in "18 to 65" or "ECOG 0 or 1". Empty if nothing."""
    if high.unreadable or high.start - low.end > 24:
        return []
    gap = (low.end, max(low.end, high.start))
    between = behind(_BETWEEN, text, low.start, 30)
    up_to = _UP_TO.match(text, low.end)
    linked = _DASH.fullmatch(text, *gap) or up_to or (between and _AND.fullmatch(text, *gap))
    if between:
        low = replace(low, start=between.start())
    if low.unit and high.unit and low.unit != high.unit:
        if not (linked and {low.unit, high.unit} <= TIME_UNITS) or low.unreadable:
            return []
        # One range cannot hold two units, as in "6 months to 5 years".
        low = replace(low, comparator=low.comparator or ">=", end=high.end)
        return [low, replace(high, comparator=high.comparator or "<=", start=low.start)]
    joined = _span(text, low, high) if linked and low.comparator != "range" else _run(text, low, high)
    return [joined] if joined else []


def _run(text: str, low: Quantity, high: Quantity) -> Quantity | None:
    top = low.value if low.upper_value is None else low.upper_value
    if low.comparator in (None, "==", "range") and high.value == top + 1 and _is_list(text, low, high):
        if high.comparator == ">=":  # "grade 3, 4 or higher"
            return replace(low, end=high.end, comparator=">=", upper_value=None)
        if high.comparator is None:
            return replace(low, end=high.end, comparator="range", upper_value=high.value, unit=high.unit)
    return None


def _is_list(text: str, low: Quantity, high: Quantity) -> bool:
    if low.unreadable:
        return False
    if names.on_a_scale(text, low.start):
        return bool(_LISTED.fullmatch(text, low.end, max(low.end, high.start)))
    return not low.unit and bool(_OR.fullmatch(text, low.end, max(low.end, high.start)))


def _span(text: str, low: Quantity, high: Quantity) -> Quantity | None:
    unit = high.unit or low.unit
    joined = replace(low, end=high.end, unit=unit, doubt=low.doubt or high.doubt)
    if low.unreadable:
        return joined
    if low.comparator in ("<", "<=") or high.comparator in (">", ">="):
        if low.comparator and high.comparator:
            return None
        return replace(
            joined, comparator=low.comparator or high.comparator, doubt="the limit is itself a range"
        )
    if low.value > high.value and high.value >= 0 and not names.on_a_scale(text, low.start):
        return None
    if (
        low.comparator in (">", ">=")
        and not high.comparator
        and unit != "years"
        and high.value <= 2 * low.value
    ):
        return replace(joined, doubt="the limit is itself a range")
    closed = not _EXCLUSIVE.match(text, high.end)
    lower_closed = closed or "(inclusive)" in text[low.end : high.start]
    inclusive = (lower_closed and low.comparator != ">", closed and high.comparator != "<")
    bottom, top = sorted((low.value, high.value))
    return replace(joined, comparator="range", value=bottom, upper_value=top, inclusive=inclusive)


def _settle_separator(text: str, quantity: Quantity) -> Quantity:
    """1,500 is nearly always thousands and 1.500 a decimal; the unit can say otherwise."""
    number, unit = quantity.number, quantity.unit or ""
    if number.other_reading is None:
        return quantity
    written = text[number.start : number.end]
    small, large = sorted((number.value, number.other_reading))
    per_small_volume = unit.endswith(("mm^3", "µL")) and not unit.startswith("×")
    if "," in written and unit.startswith(("×ULN", "×LLN", "×10^9")):
        return replace(quantity, value=small, doubt=f"read as {small:g}, but could be {large:g}")
    if "," in written and not per_small_volume and large % 50:
        return replace(quantity, doubt=f"read as {large:g}, but could be {small:g}")
    if "." in written and per_small_volume:
        return replace(quantity, value=large, doubt=f"read as {large:g}, but could be {small:g}")
    if "." in written and large % 500 == 0:
        return replace(quantity, doubt=f"read as {small:g}, but could be {large:g}")
    return quantity
