"""A patient's age and measurements against limits."""

import math
import operator
from collections.abc import Sequence

from picoline.core.errors import InputError
from picoline.criteria.records import NumericThreshold
from picoline.language.measures import Measure, measure_of, without_names
from picoline.language.quantities.conversion import convert
from picoline.studied.patient.known_words import strange_words
from picoline.studied.patient.logic import Finding, agreed, unknown
from picoline.studied.patient.records import Lab, Patient

_ULN = "×ULN"
_ONE_UNIT = {"Age", "BMI", "eGFR", "Systolic blood pressure", "Diastolic blood pressure", "Karnofsky score"}
_COMPARE = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "==": operator.eq}
# Sources round when they convert by a molar mass: 6.5% is written as 48 mmol/mol, and is 47.5.
_ROUNDING = 0.015
_SAME_LIMIT = 0.05


class Values:
    def __init__(self, patient: Patient) -> None:
        self._labs: dict[str, Lab] = {}
        self.problems: dict[str, str | None] = {}
        """For every value given, what keeps it from being used."""
        age = [] if patient.age is None else [Lab(name="Age", value=patient.age, unit="years")]
        for lab in [*age, *patient.labs]:
            measure = None if strange_words(without_names(lab.name)) else measure_of(lab.name)
            self.problems[_label(lab)] = _problem(lab, measure)
            if measure and self._labs.setdefault(measure.name, lab) != lab:
                raise InputError(f"{measure.name} is given twice. Give one value for each measure.")

    def against(self, measure: Measure, spellings: Sequence[NumericThreshold]) -> Finding:
        """`spellings` are one limit in several units, of which the patient's own unit decides."""
        lab = self._labs.get(measure.name)
        if lab is None:
            return unknown(f"{measure.name} is not given.")
        own = [limit for limit in spellings if convert(1, lab.unit, limit.unit, measure) == 1]
        return agreed([_against(lab, measure, limit) for limit in own or spellings])


def same_limit(first: NumericThreshold, second: NumericThreshold, measure: Measure) -> bool:
    if first.unit == second.unit or first.comparator != second.comparator:
        return False
    value = convert(first.value, first.unit, second.unit, measure)
    return value is not None and math.isclose(value, second.value, rel_tol=_SAME_LIMIT)


def _label(lab: Lab) -> str:
    return f"{lab.name} {lab.value:.12g} {lab.unit or ''}".strip()


def _unit(unit: str | None, measure: Measure) -> str | None:
    return unit or (measure.unit if measure.name in _ONE_UNIT else None)


def _problem(lab: Lab, measure: Measure | None) -> str | None:
    if measure is None:
        return "the measure is not recognised"
    if all(convert(1, _unit(lab.unit, measure), unit, measure) is None for unit in (measure.unit, _ULN)):
        return f"its unit is missing or not understood (the usual one is {measure.unit or 'none'})"
    return None


def _against(lab: Lab, measure: Measure, limit: NumericThreshold) -> Finding:
    label, have, want = _label(lab), _unit(lab.unit, measure), _unit(limit.unit, measure)
    value = convert(lab.value, have, want, measure) if want or not measure.unit else None
    if value is None and want == _ULN:
        if lab.uln is None:
            return unknown(f"{label} needs the laboratory's upper limit of normal.")
        value = round(lab.value / lab.uln, 10)
    if value is None:
        return unknown(f'{label} cannot be put in the unit of "{limit.quote}".')
    shown = label if value == lab.value else f"{label} ({value:.6g} {want})"
    readings = [value]
    if measure.name == "Age":
        readings += _ages(lab.value, have, limit, measure)
    elif want != _ULN and value != lab.value and convert(1, have, want, None) is None:
        readings += [value * (1 - _ROUNDING), value * (1 + _ROUNDING)]
    results = {_within(reading, limit) for reading in readings}
    if len(results) > 1:
        return unknown(f'{shown} is too close to "{limit.quote}" to tell.')
    holds = results.pop()
    return Finding(
        holds, f'{shown} {"fits" if holds else "does not fit"} "{limit.quote}".', frozenset([label])
    )


def _ages(age: float, unit: str | None, limit: NumericThreshold, measure: Measure) -> list[float]:
    """An age of 18 lasts a year: it is "18 or under", and may or may not be "over 18"."""
    want = _unit(limit.unit, measure)
    given = convert(age, unit, want, measure) or 0
    latest = convert(age + 0.999, unit, want, measure) or 0
    whole = limit.value.is_integer() and (limit.upper_value or 0.0).is_integer()
    if not age.is_integer():
        return [math.floor(given)] if whole else []
    over = (limit.comparator == ">" or limit.lower_inclusive is False) and given == limit.value
    return [math.floor(latest) if whole and not over else latest]


def _within(value: float, limit: NumericThreshold) -> bool:
    if limit.comparator != "range":
        return bool(_COMPARE[limit.comparator](value, limit.value))
    upper = math.inf if limit.upper_value is None else limit.upper_value
    above = value > limit.value if limit.lower_inclusive is False else value >= limit.value
    return above and (value < upper if limit.upper_inclusive is False else value <= upper)
