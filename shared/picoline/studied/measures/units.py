"""Converts laboratory units. pint does the arithmetic; this module reads the spelling and adds chemistry."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from picoline.studied.measures.catalogue import Measure

if TYPE_CHECKING:
    import pint

_PREFIXES = {"": "", "k": "kilo", "d": "deci", "c": "centi", "m": "milli", "u": "micro", "mc": "micro"}
_PREFIXES |= {"n": "nano", "p": "pico"}
_BASES = {"g": "gram", "l": "liter", "mol": "mole", "eq": "equivalent", "u": "activity", "iu": "activity"}
_UNITS = {prefix + base: long + name for prefix, long in _PREFIXES.items() for base, name in _BASES.items()}
_UNITS |= {
    spelling: name
    for name, spellings in {
        "year": "y yr yrs year years",
        "month": "mo month months",
        "week": "wk week weeks",
        "day": "d day days 24h",
        "hour": "h hour hours",
        "minute": "min minute minutes",
        "second": "s sec seconds",
        "millisecond": "ms msec",
        "pound": "lb lbs",
        "meter": "m",
        "centimeter": "cm",
        "inch": "in inch inches",
        "meter**2": "m2 sqm",
        "microliter": "mm3 cumm",
        "mmHg": "mmhg",
        "kilopascal": "kpa",
        "activity": "unit units",
        "microkat": "ukat",
        "body_surface": "1.73m2 1.73",
        "fraction_percent": "% percent",
        "upper_limit": "uln",
    }.items()
    for spelling in spellings.split()
}
_DEFINITIONS = (
    "activity = [activity]",
    "microkat = 60 * activity",
    "equivalent = [equivalent]",
    "body_surface = [body_surface]",
    "fraction_percent = [percent]",
    "upper_limit = [upper_limit]",
)
_COUNT = re.compile(r"(?:10e?(\d{1,2})|(k|1000))?(?:cells?)?")
# The IFCC-NGSP master equation: % = slope * mmol/mol + intercept.
_HBA1C_SLOPE, _HBA1C_INTERCEPT = 0.09148, 2.152
_MAX_UNIT_LENGTH = 40


def convert(value: float, unit: str | None, to_unit: str | None, measure: Measure | None) -> float | None:
    """The value in the other unit. None when that takes more than is known, as ×ULN does."""
    source, target = _spelling(unit), _spelling(to_unit)
    if source == target:
        return value
    if measure and measure.name == "HbA1c":
        if (source, target) == ("mmol/mol", "%"):
            return _rounded(value * _HBA1C_SLOPE + _HBA1C_INTERCEPT)
        if (source, target) == ("%", "mmol/mol"):
            return _rounded((value - _HBA1C_INTERCEPT) / _HBA1C_SLOPE)
        return None
    factor = _factor(source, target, measure) if source and target else None
    return None if factor is None else _rounded(value * factor)


def _rounded(value: float) -> float:
    """Without the last digits' noise, so that 1500/µL is exactly 1.5 ×10^9/L."""
    return float(f"{value:.12g}")


def _spelling(unit: str | None) -> str:
    text = unicodedata.normalize("NFKC", unit or "").lower().replace("μ", "u").replace(" per ", "/")
    text = re.sub(r"[\s^*×]", "", text).removeprefix("x").replace(",", ".")
    return {"points": "", "point": "", "bpm": "/min", "beats/min": "/min"}.get(text, text)


@lru_cache(maxsize=1024)
def _factor(source: str, target: str, measure: Measure | None) -> float | None:
    have, want = _quantity(source), _quantity(target)
    if have is None or want is None:
        return None
    units = _registry()
    bridges = [units.Quantity(1.0)]
    if measure and measure.molar_mass:
        bridges.append(units.Quantity(measure.molar_mass, "gram/mole"))
    if measure and measure.charge:
        per_mole = units.Quantity(measure.charge, "equivalent/mole")
        bridges += [per_mole / bridge for bridge in bridges]
    for bridge in bridges:
        for ratio in (have / want * bridge, have / want / bridge):
            if ratio.dimensionless:
                return float(ratio.to("dimensionless").magnitude)
    return None


def _quantity(spelling: str) -> Any:
    """Only listed spellings reach pint, which would read "U" as an atomic mass and evaluate expressions."""
    top, *below = spelling.split("/")
    if len(spelling) > _MAX_UNIT_LENGTH or not all(part in _UNITS for part in below):
        return None
    if top in _UNITS:
        quantity = _registry().Quantity(1.0, _UNITS[top])
    elif count := _COUNT.fullmatch(top):
        quantity = _registry().Quantity(10.0 ** int(count[1] or (3 if count[2] else 0)))
    else:
        return None
    for part in below:
        quantity = quantity / _registry().Quantity(1.0, _UNITS[part])
    return quantity


@cache
def _registry() -> "pint.UnitRegistry[float]":
    import pint

    units: pint.UnitRegistry[float] = pint.UnitRegistry()
    for definition in _DEFINITIONS:
        units.define(definition)
    return units
