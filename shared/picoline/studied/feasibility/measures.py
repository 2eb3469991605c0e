"""The columns of numbers, each given to the evaluator whole."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from picoline.core.errors import InputError
from picoline.core.files.sheets import Cell
from picoline.core.messages import _
from picoline.criteria.logic.tree import Measure
from picoline.language.measures import measure_of
from picoline.language.quantities.conversion import convert
from picoline.language.quantities.values import (
    CLASSES,
    AmbiguousNumberError,
    Value,
    decimal_marks,
    read_number,
    read_value,
)
from picoline.studied.evaluator.people import People, Readings, in_unit
from picoline.studied.evaluator.typed import add_values
from picoline.studied.feasibility.cells import is_missing, read_pressure
from picoline.studied.feasibility.findings import Findings
from picoline.studied.feasibility.headings import Heading, is_unit
from picoline.studied.feasibility.table import Column

_OLDEST = 130
_MOST_UNITS = 12


class Measures:
    def __init__(
        self, people: People, columns: Sequence[Column], limits: Sequence[Measure], findings: Findings
    ) -> None:
        self._people = people
        self._limits = limits
        self._findings = findings
        self._table = findings.table
        self._understood = frozenset(columns)
        self._columns = [
            *(column for column in columns if column.heading.role == "measure"),
            *(
                half
                for column in columns
                if column.heading.role == "pressure"
                for half in self._halves(column)
            ),
        ]
        self._given: dict[str, list[tuple[Column, int]]] = defaultdict(list)

    def add(self) -> None:
        normals = self._normals()
        plain = {column.heading.measure for column in self._columns if column.heading.is_plain}
        for column in self._columns:
            heading, limits = column.heading, self._limits_on(column)
            # Beside "age", "age at diagnosis" is something else.
            if not limits or (heading.measure in plain and not heading.is_plain):
                self._findings.of_column(column, _("No criterion uses it."))
                continue
            if not heading.is_plain and measure_of(heading.name):
                self._findings.of_column(column, _("It was read as {name}.", name=heading.measure))
            self._add_column(column, limits, normals.get(column))

    def _halves(self, column: Column) -> list[Column]:
        """A column of "150/95" as two."""
        pairs = {cell: read_pressure(cell) for cell in set(column.cells) if not is_missing(cell)}
        unread = {cell for cell, pair in pairs.items() if not pair}
        self._findings.of_cells(column, unread, _("It is no value of this measure, and counts as unknown."))
        halves = []
        for place, name in enumerate(("SBP", "DBP")):
            own = {cell: pair[place] for cell, pair in pairs.items() if pair}
            cells = [own.get(cell, "") for cell in column.cells]
            halves.append(Column(column.label, Heading("measure", name, "mmHg"), cells))
        used = [half for half in halves if self._limits_on(half)]
        return used or halves[:1]

    def _normals(self) -> dict[Column, Column]:
        """Each measure's column of upper limits: the one that names it, or a bare "ULN" to its right."""
        found: dict[Column, Column] = {}
        for before, column in zip([None, *self._table.columns], self._table.columns, strict=False):
            if (heading := column.heading).role == "normal" and column in self._understood:
                owners = [
                    each
                    for each in self._columns
                    if (each.heading.measure == heading.measure if heading.name else each is before)
                    and _agree(heading.unit, each.heading.unit)
                ]
                found |= dict.fromkeys(owners, column)
                if not owners:
                    reason = _("No column has values for this upper limit. For multiples of it, write ×ULN.")
                    self._findings.of_column(column, reason)
        return found

    def _limits_on(self, column: Column) -> list[Measure]:
        somebody = People(1, self._people.clinical)
        add_values(somebody, column.heading.name, None, [math.nan], 1)
        return [limit for limit in self._limits if column.heading.name and any(somebody.evidence(limit))]

    def _add_column(self, column: Column, limits: Sequence[Measure], normals: Column | None) -> None:
        heading = column.heading
        by_unit: dict[str | None, dict[Cell, Value]] = defaultdict(dict)
        for cell, value in self._values(column).items():
            by_unit[value.unit or heading.unit or ("years" if heading.measure == "Age" else None)][cell] = (
                value
            )
        everyone = 0
        for unit, values in by_unit.items():
            # A limit that is given apart from the cell is in the heading's unit.
            shares_unit = _agree(unit, heading.unit) if heading.unit else len(by_unit) == 1
            normal = self._normal(column, values, normals, shares_unit=shares_unit)
            low, high = {c: v.low for c, v in values.items()}, {c: v.high for c, v in values.items()}
            who = Readings.those(map(values.__contains__, column.cells))
            up_to = _spread(column, high) if high != low else ()
            added = add_values(self._people, heading.name, unit, _spread(column, low), who, normal, up_to)
            if unmet := [each for each in limits if not any(in_unit(each, own.unit) for own in added)]:
                reason = _unit_problem(unmet[0], unit)
                if len(by_unit) == 1:
                    self._findings.of_column(column, reason)
                else:
                    self._findings.of_cells(column, values, reason)
            everyone |= who
        for other, theirs in self._given[heading.measure]:
            if theirs & everyone:
                names = {"one": other.label, "other": column.label}
                raise InputError(_("Columns {one} and {other} give the same measure. Keep one.", **names))
        self._given[heading.measure].append((column, everyone))

    def _normal(
        self, column: Column, values: Mapping[Cell, Value], normals: Column | None, *, shares_unit: bool
    ) -> Sequence[float]:
        """Each row's upper limit of normal: the cell's own, else its column's, else the heading's."""
        sources = []
        if own := {cell: value.normal for cell, value in values.items() if value.normal > 0}:
            sources.append(_spread(column, own))
        if normals and shares_unit:
            limits = self._values(normals).items()
            sources.append(_spread(normals, {c: v.low for c, v in limits if v.low == v.high > 0}))
        if column.heading.normal and shares_unit:
            with suppress(ValueError):  # It is then named as missing.
                sources.append([read_number(column.heading.normal, None) or math.nan] * len(column.cells))
        if len(sources) < 2:
            return sources[0] if sources else ()
        return [next((limit for limit in row if limit > 0), math.nan) for row in zip(*sources, strict=True)]

    def _values(self, column: Column) -> dict[Cell, Value]:
        """Each distinct cell is read once."""
        values: dict[Cell, Value] = {}
        ambiguous, unreadable = set(), set()
        for cell in dict.fromkeys(column.cells):
            try:
                values[cell] = read_value(cell, None)
            except AmbiguousNumberError:
                ambiguous.add(cell)
            except ValueError:
                unreadable |= set() if is_missing(cell) else {cell}
        if ambiguous and self._mark:
            values |= {cell: read_value(cell, self._mark) for cell in ambiguous}
            if self._mark == "," or any("," in str(cell) for cell in ambiguous):
                reason = _(
                    "Its decimal mark was taken to be “{mark}”, as in the rest of the file.", mark=self._mark
                )
                self._findings.of_column(column, reason)
        else:
            reason = _("Its comma or point may mark decimals or thousands, so it counts as unknown.")
            self._findings.of_cells(column, ambiguous, reason)
        unreadable |= _impossible(column, values)
        self._findings.of_cells(
            column, unreadable, _("It is no value of this measure, and counts as unknown.")
        )
        return {cell: value for cell, value in values.items() if cell not in unreadable}

    @cached_property
    def _mark(self) -> str | None:
        """The file's one decimal mark. Spreadsheets put commas between cells only where it is a point."""
        marks = decimal_marks({cell for column in self._columns for cell in column.cells})
        marks = marks or ({"."} if self._table.delimiter == "," else marks)
        return marks.pop() if len(marks) == 1 else None


def _impossible(column: Column, values: Mapping[Cell, Value]) -> set[Cell]:
    """Such as the date "5-Jan", or 999 for a missing age."""
    heading = column.heading
    written = dict.fromkeys(value.unit for value in values.values())
    units = {None, *[unit for unit in written if unit and is_unit(unit, heading.name)][:_MOST_UNITS]}
    is_age = heading.measure == "Age" and _agree(heading.unit, "years")
    measure = measure_of(heading.measure)
    is_class = not (heading.unit or getattr(measure, "unit", None))
    return {
        cell
        for cell, value in values.items()
        if value.unit not in units
        or (value.high < 0 and not getattr(measure, "below_zero", False))
        or (is_age and not value.unit and value.low > _OLDEST)
        or (not is_class and str(cell).strip() in CLASSES)
    }


def _agree(unit: str | None, other: str | None) -> bool:
    return not (unit and other) or convert(1, unit, other, None) == 1


def _spread(column: Column, numbers: Mapping[Cell, float]) -> list[float]:
    return list(map(defaultdict(lambda: math.nan, numbers).__getitem__, column.cells))


def _unit_problem(limit: Measure, unit: str | None) -> str:
    if limit.interval.unit == "×ULN":
        return _("A criterion needs its upper limit of normal. Add that to the heading, such as “ULN 40”.")
    measure = measure_of(limit.name)
    wanted = limit.interval.unit or (measure and measure.unit)
    if unit is None:
        return _("Its unit is missing. Add that to the heading, such as “({unit})”.", unit=wanted)
    if limit.interval.unit is None:
        return _("A criterion on it gives no unit, and stays unknown.")
    return _("Its unit cannot be converted to {unit}, so a criterion stays unknown.", unit=wanted)
