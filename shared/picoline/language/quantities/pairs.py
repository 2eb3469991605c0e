"""Two numbers that are one value: 140/90 mmHg, a titre of 1:80, a score of 4/10."""

from dataclasses import replace

from picoline.language.cues import behind, pattern
from picoline.language.quantities.comparators import comparator_after
from picoline.language.quantities.quantity import Quantity
from picoline.language.quantities.units import read_unit

_PAIR = pattern(r"(?: ?mm ?Hg)?(?: ?(/) ?|(:))([0-9]{1,5})(?![0-9]|[.,][0-9])")
_PRESSURE = pattern(r"pressure|\bBP\b|tensi(?:on|ve)|\bHTN\b")


def read_pairs(text: str, quantities: list[Quantity]) -> list[Quantity]:
    found: list[Quantity] = []
    taken = 0
    for quantity in quantities:
        if quantity.number.start < taken:
            continue
        single = quantity.unit in (None, "mmHg") and quantity.comparator != "range"
        pair = _PAIR.match(text, quantity.number.end) if single else None
        if pair:
            found += _read_pair(text, quantity, bool(pair[1]), float(pair[3]), pair.end())
            taken = pair.end()
        else:
            found.append(quantity)
    return found


def _read_pair(text: str, first: Quantity, slash: bool, second: float, end: int) -> list[Quantity]:
    unit = read_unit(text, end)
    whole = replace(first, end=unit.end, unit=unit.symbol)
    if not whole.comparator and not whole.unreadable and (cue := comparator_after(text, unit.end)):
        whole = replace(whole, comparator=cue.comparator, end=cue.end)
    pressure = unit.symbol == "mmHg" or behind(_PRESSURE, text, first.start, 80)
    if slash and pressure and first.value > second >= 30:
        whole = replace(whole, unit="mmHg")
        return [replace(whole, part="systolic"), replace(whole, value=second, part="diastolic")]
    if not slash:
        return [
            replace(whole, value=second, unit="titre")
            if first.value == 1
            else replace(whole, unit=f":{second:g}")
        ]
    return [replace(whole, unit=f"/{second:g} {unit.symbol or ''}".strip())]
