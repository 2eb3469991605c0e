"""Limits as FHIR quantities with UCUM units."""

import re

from picoline.criteria.records import NumericThreshold
from picoline.criteria.standards.outline import Json
from picoline.language.quantities.conversion import ucum_code


def type_and_value(limit: NumericThreshold) -> Json | None:
    """None where FHIR cannot say it: a unit without a code, or a range that leaves out an end."""
    if not limit.unit or not ucum_code(limit.unit):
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
    return {"value": number, "unit": unit, "system": "http://unitsofmeasure.org", "code": ucum_code(unit)}
