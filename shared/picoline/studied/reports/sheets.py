"""A comparison as CSV or XLSX."""

from picoline.core.files.spreadsheets import Column, Sheet, Value, csv_bytes, xlsx_bytes
from picoline.studied.records import Comparison
from picoline.studied.reports.labels import (
    MEANINGS,
    REGISTRY_NOTE,
    cell_phrase,
    notes,
    origin_phrase,
    quotes,
    status_phrase,
    verdict_phrase,
)

_CELL_COLUMNS = (
    Column("Topic", 22),
    Column("Trial", 24),
    Column("Criteria from", 14),
    Column("Verdict"),
    Column("Limit", 30),
    Column("Quote", 80),
    Column("Page", 8),
)
_READING_COLUMNS = (Column("Doubt", 30), Column("Read by"))


def to_csv(comparison: Comparison) -> bytes:
    """One row for each cell of the table."""
    origins = _origins(comparison)
    rows: list[list[Value]] = [
        [
            *(row.topic, cell.trial, origins[cell.trial], verdict_phrase(cell.verdict), cell.limit),
            *(cell.quote, cell.page),
            "\n".join(other.quote + (f" (p. {other.page})" if other.page else "") for other in cell.also),
            *(cell.doubt, cell.read_by),
        ]
        for row in comparison.rows
        for cell in row.cells
    ]
    return csv_bytes(Sheet("Cells", [*_CELL_COLUMNS, Column("Other quotes"), *_READING_COLUMNS], rows))


def to_xlsx(comparison: Comparison) -> bytes:
    return xlsx_bytes([_table(comparison), _quotes(comparison), _trials(comparison), _notes(comparison)])


def _origins(comparison: Comparison) -> dict[str, str]:
    return {trial.trial: origin_phrase(trial) for trial in comparison.details}


def _table(comparison: Comparison) -> Sheet:
    columns = [Column("Topic", 22), *(Column(name, 28) for name in comparison.trials)]
    rows = [
        [row.topic, *("\n".join([cell_phrase(cell), *notes(cell)]) for cell in row.cells)]
        for row in comparison.rows
    ]
    return Sheet("Comparison", columns, [*rows, ["Criteria from", *map(origin_phrase, comparison.details)]])


def _quotes(comparison: Comparison) -> Sheet:
    origins = _origins(comparison)
    rows: list[list[Value]] = [
        [
            *(row.topic, cell.trial, origins[cell.trial], verdict_phrase(cell.verdict), cell.limit),
            *(evidence.quote, evidence.page, "decides" if cell.quote and not place else "also"),
            *(cell.doubt, cell.read_by),
        ]
        for row in comparison.rows
        for cell in row.cells
        for place, evidence in enumerate(quotes(cell))
    ]
    return Sheet("Quotes", [*_CELL_COLUMNS, Column("Role"), *_READING_COLUMNS], rows)


def _trials(comparison: Comparison) -> Sheet:
    widths = {"Trial": 24, "Title": 70, "Criteria from": 14, "Source": 40, "Review": 16}
    rows = [[t.trial, t.title, origin_phrase(t), t.source, status_phrase(t)] for t in comparison.details]
    return Sheet("Trials", [Column(*column) for column in widths.items()], rows)


def _notes(comparison: Comparison) -> Sheet:
    rows = [
        *(["warning", warning] for warning in comparison.warnings),
        *([verdict_phrase(verdict), meaning] for verdict, meaning in MEANINGS.items()),
        ["registry only", REGISTRY_NOTE],
    ]
    return Sheet("Notes", [Column("About", 14), Column("Note", 110)], rows)
