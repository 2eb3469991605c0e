"""A value in another unit, and a unit's UCUM code."""

import re
from collections import Counter
from functools import lru_cache

from picoline.language.measures import Measure
from picoline.language.quantities.tables import UNIT_BY_SYMBOL
from picoline.language.quantities.units import read_unit
from picoline.language.source import Source

# The IFCC-NGSP master equation: % = slope * mmol/mol + intercept.
_HBA1C_SLOPE, _HBA1C_INTERCEPT = 0.09148, 2.152
_POWER = re.compile(r"(?:×10\^(-?[0-9]{1,2}) ?)?(.*)", re.DOTALL)


def convert(value: float, unit: str | None, to_unit: str | None, measure: Measure | None) -> float | None:
    """The value in the other unit. None when that takes more than is known, as ×ULN does."""
    source, target = _meant(unit, measure), _meant(to_unit, measure)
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


def ucum_code(symbol: str) -> str | None:
    """None if any part has none. A multiple of the upper limit of normal differs between laboratories."""
    power, parts = _split(symbol)
    codes = [part and (row.ucum if (row := UNIT_BY_SYMBOL.get(part)) else None) for part in parts]
    if None in codes or (power and parts[0] not in ("", "cells", "copies")):
        return None
    return (f"10*{power}" if power else "") + "/".join(map(str, codes))


def _rounded(value: float) -> float:
    """Without the last digits' noise, so that 1500/µL is exactly 1.5 ×10^9/L."""
    return float(f"{value:.12g}")


def _meant(unit: str | None, measure: Measure | None) -> str:
    symbol = _symbol(unit or "")
    if measure is None:
        return symbol
    usual = _symbol(measure.unit or "")
    for same in map(_symbol, measure.same_units):
        if symbol == same:
            return usual
        # Where mL/min is short for mL/min/1.73 m^2, mL/s is short in the same way.
        if symbol and usual.startswith(f"{same}/") and _factor(symbol, same, None):
            return symbol + usual.removeprefix(same)
    return symbol


@lru_cache(maxsize=1024)
def _symbol(written: str) -> str:
    """The usual symbol of a unit that stands alone. An unknown one only equals itself."""
    text = re.sub(r"^[x×*]? ?1000\b", "K", Source(written).text.strip())
    text = f"×{text}" if text.startswith("10") else text
    unit = read_unit(text, 0)
    symbol = unit.symbol if unit.end == len(text) else text.lower().replace(" ", "")
    return "" if symbol in (None, "points") else str(symbol)


def _split(symbol: str) -> tuple[int, list[str]]:
    power, rest = _POWER.findall(symbol)[0]
    return int(power or 0), rest.split("/")


def _factor(source: str, target: str, measure: Measure | None) -> float | None:
    dimensions: Counter[str] = Counter()
    ratio = _size(source, 1, dimensions) * _size(target, -1, dimensions)
    # Chemistry turns grams and equivalents into moles.
    for base, per_mole in (("g", measure and measure.molar_mass), ("Eq", measure and measure.charge)):
        if per_mole and abs(dimensions[base]) == 1:
            ratio /= per_mole ** dimensions[base]
            dimensions["mol"] += dimensions.pop(base)
    return None if any(dimensions.values()) else ratio


def _size(symbol: str, exponent: int, dimensions: Counter[str]) -> float:
    """A unit's size in base units, to the power of `exponent`. Those are counted in `dimensions`."""
    power, parts = _split(symbol)
    size = 10.0 ** (power * exponent)
    for place, part in enumerate(parts):
        sign = -exponent if place else exponent
        row = UNIT_BY_SYMBOL.get(part)
        if row and row.of is not None:
            size *= row.size**sign * _size(row.of, sign, dimensions)
        elif part:
            dimensions[part] += sign
    return size
