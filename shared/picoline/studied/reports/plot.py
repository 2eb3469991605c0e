"""Each trial's eligible range as SVG. It has no style or script, so a strict content policy lets it show."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from picoline.core.messages import _
from picoline.criteria.logic.plain_words import interval_phrase
from picoline.studied.records import Cell, Comparison, EligibleRange, RangePart, Row
from picoline.studied.reports.labels import VERDICTS, notes, shown
from picoline.studied.reports.templates import render

_LEFT, _RIGHT = 190, 560
_LINE = 22
_NAME_LENGTH, _WORDS_LENGTH = 25, 48
PLOT_KEY = _(
    "A bar covers the values with which a person may take part. Where it is thin and dashed, only some "
    "people may; in a gap, nobody may. A filled dot includes its value, a hollow dot does not, and an arrow "
    "means that no limit was found on that side. An asterisk marks a reading that is in doubt, or is a "
    "model's or a reviewer's: see the table."
)
Wording = Callable[[str], str]


@dataclass(frozen=True)
class Plot:
    topic: str
    unit: str | None
    svg: Markup


@dataclass(frozen=True)
class _End:
    x: float
    shape: str
    """arrow, filled or hollow."""


@dataclass(frozen=True)
class _Bar:
    ends: tuple[_End, _End]
    conditional: bool


@dataclass(frozen=True)
class _Line:
    y: int
    trial: str
    name: str
    words: str
    short_words: str
    bars: list[_Bar]


def range_plots(comparison: Comparison, worded: Wording = str) -> list[Plot]:
    """A plot for age, and for each topic on which two trials (or the only one) give a range.

    `worded` puts its words in another language.
    """
    enough = min(2, len(comparison.trials))
    # "Kidney function" often repeats eGFR. The later row is kept, as it names the measure.
    distinct = {
        tuple((cell.quote, cell.limit, str(cell.range)) if cell.range else None for cell in row.cells): row
        for row in comparison.rows
        if row.topic.casefold() == "age" or sum(map(_has_range, row.cells)) >= enough
    }
    return [plot for row in distinct.values() for plot in _row_plots(row, worded)]


def _row_plots(row: Row, worded: Wording) -> list[Plot]:
    """One plot for each unit, the commonest first. That one also says in words why a trial has no bar."""
    by_unit: dict[str | None, list[Cell]] = {}
    for cell in row.cells:
        if cell.range and _has_range(cell):
            by_unit.setdefault(cell.range.unit, []).append(cell)
    units = sorted(by_unit, key=lambda unit: -len(by_unit[unit]))
    return [
        Plot(row.topic, unit, _svg(row.topic, unit, by_unit[unit] if place else row.cells, worded))
        for place, unit in enumerate(units)
    ]


def _parts(span: EligibleRange | None) -> list[RangePart]:
    if span is None:
        return []
    return span.parts or [RangePart.model_construct(**span.model_dump(exclude={"parts"}), conditional=False)]


def _limits(span: EligibleRange | None) -> list[float]:
    return [value for part in _parts(span) for value in (part.low, part.high) if value is not None]


def _has_range(cell: Cell) -> bool:
    limits = _limits(cell.range)
    return bool(limits) and limits == sorted(limits) and all(abs(value) < 1e15 for value in limits)


def _svg(topic: str, unit: str | None, cells: Sequence[Cell], worded: Wording) -> Markup:
    spans = [c.range if c.range and _has_range(c) and c.range.unit == unit else None for c in cells]
    ticks = _ticks([value for span in spans for value in _limits(span)])

    def x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    def end(value: float | None, inclusive: bool, edge: int) -> _End:
        return _End(edge, "arrow") if value is None else _End(x(value), "filled" if inclusive else "hollow")

    def bar(part: RangePart) -> _Bar:
        low, high = (
            end(part.low, part.low_inclusive, _LEFT - 12),
            end(part.high, part.high_inclusive, _RIGHT + 12),
        )
        return _Bar((low, high), part.conditional)

    lines = []
    for place, (cell, span) in enumerate(zip(cells, spans, strict=True)):
        if span:
            words = worded(cell.limit or " / ".join(map(interval_phrase, _parts(span))))
        else:
            words = ": ".join(map(worded, filter(None, (VERDICTS[shown(cell)], cell.limit))))
        short = (
            worded(_("In another unit: see below")) if _has_range(cell) and not span else _shortened(words)
        )
        name = _short_name(cell.trial) + (" *" if notes(cell) else "")
        bars = list(map(bar, _parts(span)))
        lines.append(_Line(14 + place * _LINE, cell.trial, name, words, short, bars))
    marks = [(x(tick), _number(tick)) for tick in ticks]
    axis = len(lines) * _LINE + 8
    return Markup(
        render(
            "plot.svg",
            title=worded(_("{topic}: who may take part", topic=topic)),
            unit=worded(unit or _("No unit given")),
            lines=lines,
            ticks=marks,
            axis=axis,
            left=_LEFT,
            right=_RIGHT,
        )
    )


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that reach past every limit, so that an open end is never mistaken for one."""
    low, high = min(values), max(values)
    rough = max(high - low, abs(high) / 2, 1e-6 if high else 1) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= rough)
    first, last = math.ceil(round(low / step, 6)) - 1, math.floor(round(high / step, 6)) + 1
    return [count * step for count in range(max(first, 0) if low >= 0 else first, last + 1)]


def _number(value: float) -> str:
    return f"{value:.12g}"


def _shortened(words: str) -> str:
    return textwrap.shorten(words, _WORDS_LENGTH, placeholder=" …")


def _short_name(name: str) -> str:
    """Namesakes differ at their ends."""
    return name if len(name) <= _NAME_LENGTH else f"{name[:11]}…{name[-13:]}"
