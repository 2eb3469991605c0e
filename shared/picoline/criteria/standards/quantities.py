"""Limits as FHIR quantities with UCUM units."""

import re

from picoline.criteria.records import NumericThreshold
from picoline.criteria.standards.outline import Json

_WRITTEN_ALIKE = (
    "%", "kg", "g", "mg", "cm", "mm", "ms", "mL", "mL/min", "g/L", "g/dL", "mg/L", "mg/dL", "ng/L", "ng/mL",
    "pg/mL", "mg/g", "mg/mmol", "mmol/L", "mmol/mol", "nmol/L", "pmol/L", "U/L",
)  # fmt: skip
# A multiple of the upper limit of normal has no UCUM code: the limit differs between laboratories.
_UCUM = {unit: unit for unit in _WRITTEN_ALIKE} | {
    "years": "a",
    "months": "mo",
    "weeks": "wk",
    "days": "d",
    "hours": "h",
    "minutes": "min",
    "mmHg": "mm[Hg]",
    "bpm": "/min",
    "kg/m^2": "kg/m2",
    "µmol/L": "umol/L",
    "mEq/L": "meq/L",
    "IU/L": "[IU]/L",
    "IU/mL": "[IU]/mL",
    "/mm^3": "/mm3",
    "cells/mm^3": "{cells}/mm3",
    "/µL": "/uL",
    "cells/µL": "{cells}/uL",
    "×10^9/L": "10*9/L",
    "copies/mL": "{copies}/mL",
    "mL/min/1.73 m^2": "mL/min/{1.73_m2}",
}


def type_and_value(limit: NumericThreshold) -> Json | None:
    """None where FHIR cannot say it: a unit without a code, or a range that leaves out an end."""
    if limit.unit not in _UCUM:
        return None
    value: Json
    low = _quantity(limit.value, limit.unit)
    if limit.comparator == "range":
        if limit.upper_value is None or False in (limit.lower_inclusive, limit.upper_inclusive):
            return None
        value = {"valueRange": {"low": low, "high": _quantity(limit.upper_value, limit.unit)}}
    else:
        value = {"valueQuantity": low if limit.comparator == "==" else low | {"comparator": limit.comparator}}
    return {"type": {"text": limit.variable}, **value}


def registry_age(field: str, *, minimum: bool) -> NumericThreshold | None:
    """From a field such as "18 Years" or "1 Month"."""
    found = re.fullmatch(r"(\d{1,4}) (year|month|week|day|hour|minute)s?", field.lower())
    if not found:
        return None
    return NumericThreshold(
        variable="Age",
        comparator=">=" if minimum else "<=",
        value=int(found[1]),
        unit=f"{found[2]}s",
        quote=field,
    )


def _quantity(value: float, unit: str) -> Json:
    # FHIR reads 18.0 as more precise than 18.
    number = int(value) if float(value).is_integer() else value
    return {"value": number, "unit": unit, "system": "http://unitsofmeasure.org", "code": _UCUM[unit]}
