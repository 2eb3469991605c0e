"""Limits as written, turned into the values with which a person may take part."""

from collections.abc import Sequence

from picoline.language.quantities.conversion import convert
from picoline.studied.records import Cell, EligibleRange
from picoline.studied.verdicts.cues import has
from picoline.studied.verdicts.prepared_trial import Finding, Limit, Reading
from picoline.studied.verdicts.stance import Stance

_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
_FIRM = (Stance.NEEDED, Stance.BARRED)


def binding(limits: Sequence[Limit]) -> list[Limit]:
    """Those that hold for everyone; failing that, for a subgroup; failing that, the alternatives."""
    firm = [limit for limit in limits if limit.stance in _FIRM]
    for_all = [limit for limit in firm if not has("for_some", limit.context)]
    return for_all or firm or [limit for limit in limits if limit.stance is Stance.OPTION]


def restricted(reading: Reading, limits: Sequence[Limit], also: Sequence[Finding] = ()) -> Cell:
    """A cell for binding limits. It has a range only when they concern one measure."""
    by_name: dict[str, list[Limit]] = {}
    for limit in limits:
        by_name.setdefault(limit.name, []).append(limit)
    ranges = {name: eligible_range(each) for name, each in by_name.items()}
    worded = [
        in_words(name, eligible) if eligible else _as_written(by_name[name][0])
        for name, eligible in ranges.items()
    ]
    only = next(iter(ranges.values())) if len(ranges) == 1 else None
    return reading.cell("restricted", [*limits, *also], "; ".join(worded), only)


def eligible_range(limits: Sequence[Limit]) -> EligibleRange | None:
    """A criterion's first lower and upper bound count: later ones are other units or subgroups."""
    unit = next((limit.threshold.unit for limit in limits if limit.threshold.unit), None)
    lows: dict[str, tuple[float, bool]] = {}
    highs: dict[str, tuple[float, bool]] = {}
    for limit in limits:
        for comparator, written in _bounds(limit):
            if (value := _in_unit(written, limit, unit)) is None:
                continue
            if comparator.startswith(">"):
                lows.setdefault(limit.criterion.id, (value, comparator == ">"))
            else:
                highs.setdefault(limit.criterion.id, (value, comparator == "<="))
    if limits[0].stance is Stance.OPTION:
        ways = len(lows.keys() | highs.keys())
        low = min(lows.values(), default=None) if len(lows) == ways else None
        high = max(highs.values(), default=None) if len(highs) == ways else None
    else:
        low, high = max(lows.values(), default=None), min(highs.values(), default=None)
    if not (low or high) or (low and high and _leave_nothing(low, high)):
        return None
    return EligibleRange(
        low=low[0] if low else None,
        low_inclusive=not (low and low[1]),
        high=high[0] if high else None,
        high_inclusive=not high or high[1],
        unit=unit,
    )


def _leave_nothing(low: tuple[float, bool], high: tuple[float, bool]) -> bool:
    (bottom, is_open_below), (top, is_closed_above) = low, high
    return bottom > top or (bottom == top and (is_open_below or not is_closed_above))


def in_words(name: str, eligible: EligibleRange) -> str:
    sides = []
    if eligible.low is not None:
        sides.append(f"{'≥' if eligible.low_inclusive else '>'} {eligible.low:.10g}")
    if eligible.high is not None:
        sides.append(f"{'≤' if eligible.high_inclusive else '<'} {eligible.high:.10g}")
    return f"{name} {' and '.join(sides)} {eligible.unit or ''}".strip()


def _bounds(limit: Limit) -> list[tuple[str, float]]:
    threshold, barred = limit.threshold, limit.stance is Stance.BARRED
    if threshold.comparator in _OPPOSITE:
        return [(_OPPOSITE[threshold.comparator] if barred else threshold.comparator, threshold.value)]
    if barred:
        return []
    upper = threshold.value if threshold.upper_value is None else threshold.upper_value
    return [
        (">" if threshold.lower_inclusive is False else ">=", threshold.value),
        ("<" if threshold.upper_inclusive is False else "<=", upper),
    ]


def _in_unit(value: float, limit: Limit, unit: str | None) -> float | None:
    own = limit.threshold.unit
    if own is None or unit is None or own == unit:
        return value
    converted = convert(value, own, unit, limit.measure) if limit.measure else None
    return None if converted is None else float(f"{converted:.4g}")


def _as_written(limit: Limit) -> str:
    return f"{limit.name} {'not ' if limit.stance is Stance.BARRED else ''}{limit.threshold.quote}"
