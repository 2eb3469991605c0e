"""Sorts a criterion's quantities into thresholds, time windows and numbers left over."""

from dataclasses import dataclass, field, replace

from picoline.criteria.flags import Flag
from picoline.criteria.records import NumericThreshold
from picoline.criteria.rules import names, variables, windows
from picoline.criteria.rules.cues import Span, behind, pattern
from picoline.criteria.rules.quantities import Quantity
from picoline.criteria.rules.scanner import scan
from picoline.criteria.rules.units import TIME_UNITS, read_unit
from picoline.criteria.rules.windows import Window

_PAIR = pattern(r"\s?([/:])\s?([0-9]{1,5})(?![0-9]|[.,][0-9])")
_PRESSURE = pattern(r"pressure|\bBP\b|tensi(?:on|ve)|\bHTN\b")
_OTHER_UNIT = pattern(r"\s?(?:[(\[]|/|,? ?or )\s?(?:or |i\.e\.,? |approximately |~)?")
_OTHER_GROUP = pattern(r"\s?(?:\(?(?:for|in) \w+\)?|\(\w+\))?,? (?:and|or) ")
_CONNECTED = pattern(r"(?:[\s,()/-]|\b(?:and|or|but|to)\b){0,8}")
_OUTSIDE = pattern(
    r"\b(?:outside|out of)(?: of)?(?: the)?(?: (?:normal |reference )?range)?(?: of)?[\s:(]{1,3}$"
)
_SCALE_SIZE = pattern(r"\b(?:out of|scale(?: of| from)?[\s(]?|on an?)\s?$")
_SCALE_AFTER = pattern(r"[\s-](?:point |numeric\w* |rating |pain ){0,3}(?:scale|NRS|VAS)\b")
_SCALE_NAME = pattern(r"\b(?:grade|stage|class)$")


@dataclass
class Limits:
    thresholds: list[NumericThreshold] = field(default_factory=list)
    windows: list[Window] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    """Where the quantities stand, so that "no more than" is not read again as a negation."""


def read_limits(original: str, text: str, *, about_age: bool = False) -> Limits:
    limits = Limits(windows=windows.unnumbered_windows(original, text))
    limits.spans += [span for span, _ in limits.windows]
    quantities = _share_units(text, _pairs(text, scan(text)))
    previous: Quantity | None = None
    age: Quantity | None = None
    variable: str | None = None
    floor = 0
    for quantity in quantities:
        quote = original[quantity.start : quantity.end]
        limits.spans.append((quantity.start, quantity.end))
        if quantity.doubt:
            limits.flags.append(Flag.AMBIGUOUS_NUMBER.because(f'"{quote}": {quantity.doubt}'))
        aged = windows.is_age(text, quantity, age) or (about_age and quantity.unit == "years")
        age = quantity if aged else None
        if quantity.unreadable:
            limits.flags.append(Flag.UNACCOUNTED_NUMBER.because(f'"{quote}" follows an unreadable sign'))
        elif not aged and windows.is_window(text, quantity):
            limits.windows.append(windows.window(original, text, quantity))
            continue
        elif not _describes_scale(text, quantity, previous):
            quantity = _with_implied_comparator(text, quantity, previous)
            if quantity.comparator:
                variable = _variable(text, quantity, previous, variable, floor, aged=aged)
                limits.thresholds += _thresholds(text, quantity, variable, quote)
                previous, floor = quantity, quantity.end
            elif quantity.number.spelling != "word" or quantity.value > 1 or quantity.unit:
                limits.flags.append(Flag.UNACCOUNTED_NUMBER.because(f'"{quote}"'))
    limits.windows.sort(key=lambda found: found[0])
    return limits


def _pairs(text: str, quantities: list[Quantity]) -> list[Quantity]:
    """Reads 140/90 as two pressures, 1:80 as a titre and 4/10 as a score out of ten."""
    found: list[Quantity] = []
    for quantity in quantities:
        if found and quantity.number.start < found[-1].end:
            continue
        pair = None if quantity.unit or quantity.upper_value else _PAIR.match(text, quantity.number.end)
        if not pair or quantity.number.spelling != "digits":
            found.append(quantity)
            continue
        found += read_pair(text, quantity, pair[1], float(pair[2]), pair.end())
    return found


def read_pair(text: str, first: Quantity, joint: str, second: float, end: int) -> list[Quantity]:
    from picoline.criteria.rules.comparators import comparator_after

    unit = read_unit(text, end)
    whole = replace(first, end=unit.end, unit=unit.symbol)
    if not whole.comparator and not whole.unreadable and (cue := comparator_after(text, unit.end)):
        whole = replace(whole, comparator=cue.comparator, end=cue.end)
    pressure = unit.symbol == "mmHg" or behind(_PRESSURE, text, first.start, 80)
    if joint == "/" and pressure and first.value > second >= 30:
        whole = replace(whole, unit="mmHg")
        return [replace(whole, part="systolic"), replace(whole, value=second, part="diastolic")]
    if joint == ":" and first.value == 1:
        return [replace(whole, value=second, unit="titre")]
    if joint == ":":
        return [replace(whole, unit=f":{second:g}")]
    return [replace(whole, unit=f"/{second:g}{' ' + unit.symbol if unit.symbol else ''}")]


def _share_units(text: str, quantities: list[Quantity]) -> list[Quantity]:
    """In "≥ 18 and ≤ 65 years" the first limit takes the unit of the second."""
    shared = list(quantities)
    for index in reversed(range(len(shared) - 1)):
        this, following = shared[index], shared[index + 1]
        alike = bool(this.comparator) == bool(following.comparator) or following.unit not in TIME_UNITS
        if not this.unit and alike and _CONNECTED.fullmatch(text, this.end, max(this.end, following.start)):
            if "(" not in text[this.end : following.start] and not names.on_a_scale(text, this.start):
                shared[index] = replace(this, unit=following.unit)
    return shared


def _describes_scale(text: str, quantity: Quantity, previous: Quantity | None) -> bool:
    """The "0-10" of "≥ 4 on a 0-10 scale" limits nothing."""
    if quantity.comparator not in (None, "range"):
        return False
    return bool(
        _SCALE_AFTER.match(text, quantity.end) or (previous and behind(_SCALE_SIZE, text, quantity.start, 14))
    )


def _with_implied_comparator(text: str, quantity: Quantity, previous: Quantity | None) -> Quantity:
    if quantity.comparator:
        return quantity
    if previous and previous.comparator != "range" and quantity.unit and previous.unit:
        joint = _OTHER_GROUP if quantity.unit == previous.unit else _OTHER_UNIT
        if joint.fullmatch(text, previous.end, quantity.start):
            return replace(quantity, comparator=previous.comparator)
    listed = (
        previous and previous.comparator == "==" and _CONNECTED.fullmatch(text, previous.end, quantity.start)
    )
    if listed or names.on_a_scale(text, quantity.start):
        return replace(quantity, comparator="==")
    return quantity


def _variable(
    text: str, quantity: Quantity, previous: Quantity | None, last: str | None, floor: int, *, aged: bool
) -> str | None:
    if quantity.unit in TIME_UNITS or aged:
        measured = windows.MEASURED.search(text, max(floor, quantity.start - 50), quantity.end + 20)
        if measured or aged:
            return measured.group() if measured else "Age"
    if quantity.part:
        return f"{quantity.part.capitalize()} blood pressure"
    if previous and _CONNECTED.fullmatch(text, previous.end, max(previous.end, quantity.start)):
        return last
    before = variables.name_before(text, quantity.start, floor)
    after = variables.name_after(text, quantity.end)
    scale = variables.scale_inside(text, quantity)
    if scale or (before and _SCALE_NAME.fullmatch(before)):
        subject = after or (before if scale else None)
        return f"{subject} {(scale or before or '').lower()}" if subject else scale or before
    counted = (
        not quantity.unit
        and not names.on_a_scale(text, quantity.start)
        and not variables.names_a_lab_test(before or "")
    )
    if after and (quantity.name_follows or (counted and text[quantity.end + 1 :].startswith(after))):
        return after
    if (
        previous
        and previous.unit == quantity.unit
        and _OTHER_GROUP.match(text, previous.end)
        and not variables.names_a_lab_test(before or "")
    ):
        return last
    return before or after or last


def _thresholds(text: str, quantity: Quantity, variable: str | None, quote: str) -> list[NumericThreshold]:
    fields = {"variable": variable, "unit": quantity.unit, "quote": quote, "value": quantity.value}
    if quantity.comparator != "range":
        return [NumericThreshold.model_validate(fields | {"comparator": quantity.comparator})]
    if behind(_OUTSIDE, text, quantity.start, 40):
        ends = (("<", quantity.value), (">", quantity.upper_value))
        return [
            NumericThreshold.model_validate(fields | {"comparator": side, "value": end}) for side, end in ends
        ]
    lower, upper = quantity.inclusive
    rest = {"upper_value": quantity.upper_value, "lower_inclusive": lower, "upper_inclusive": upper}
    return [NumericThreshold.model_validate(fields | rest | {"comparator": "range"})]
