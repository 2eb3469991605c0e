"""Batches as spreadsheets, and as highlights on the protocol's own pages."""

from collections.abc import Iterator, Sequence

from picoline.criteria.phrases import LOGIC, flag_phrase, limit_phrase, paths, registry_phrase, window_phrase
from picoline.criteria.records import Batch, Criterion
from picoline.ports.pages import Highlight
from picoline.spreadsheets import Column, Sheet, Value, csv_bytes, xlsx_bytes

_COLORS = {"inclusion": (0.66, 0.87, 1.0), "exclusion": (1.0, 0.76, 0.6)}
_DOUBT_COLOR = (1.0, 0.95, 0.4)


def _columns(**widths: int) -> list[Column]:
    return [Column(name, width) for name, width in widths.items()]


_CRITERIA = _columns(
    source=18, nct=14, item=20, level=7, text=70, logic=8, page=7, thresholds=32, windows=28, conditions=24,
    category=16, assertion_status=17, negated=10, confidence=12, flags=36, criteria_type=14,
    source_section=24, label=7, id=12, parent_id=12, extraction_model=18, batch_warnings=16,
)  # fmt: skip
_LIMITS = _columns(
    source=18, item=20, variable=26, comparator=13, value=10, upper_value=13, lower_inclusive=16,
    upper_inclusive=16, unit=16, quote=44, page=7, criterion_id=14,
)  # fmt: skip
_SUMMARY = _columns(source=18, field=18, value=110)


def to_csv(batches: Sequence[Batch]) -> bytes:
    """A row a criterion. `batch_warnings` counts the warnings, which XLSX and JSON give in full."""
    return csv_bytes(_criteria_sheet(batches))


def to_xlsx(batches: Sequence[Batch]) -> bytes:
    limits = Sheet("Limits", _LIMITS, [row for batch in batches for row in _limit_rows(batch)])
    summary = Sheet("Summary", _SUMMARY, [row for batch in batches for row in _summary_rows(batch)])
    return xlsx_bytes([_criteria_sheet(batches), limits, summary])


def highlights(batch: Batch) -> list[Highlight]:
    """One for each page that a criterion is on: blue inclusion, orange exclusion, yellow in doubt."""
    return [
        Highlight(
            page=page,
            rectangles=tuple((box.x0, box.y0, box.x1, box.y1) for box in criterion.boxes if box.page == page),
            color=_DOUBT_COLOR if criterion.flags else _COLORS[criterion.criteria_type],
            title=name,
            note=_note(criterion),
        )
        for criterion, name, _ in _named(batch)
        for page in dict.fromkeys(box.page for box in criterion.boxes)
    ]


def _named(batch: Batch) -> Iterator[tuple[Criterion, str, int]]:
    """Each criterion, its name ("Inclusion 4 › b", which Excel cannot take for a date) and its level."""
    found = paths(batch.criteria)
    for criterion in batch.criteria:
        path = found[criterion.id]
        yield criterion, f"{criterion.criteria_type.capitalize()} {' › '.join(path)}", len(path)


def _criteria_sheet(batches: Sequence[Batch]) -> Sheet:
    rows = []
    for batch in batches:
        for criterion, name, level in _named(batch):
            cells = {
                **dict(criterion),
                "source": batch.source,
                "nct": batch.nct,
                "item": name,
                "level": level,
                "thresholds": "; ".join(map(limit_phrase, criterion.numeric_thresholds)),
                "windows": "; ".join(map(window_phrase, criterion.temporal_constraints)),
                "conditions": "; ".join(criterion.conditions),
                "flags": "\n".join(criterion.flags),
                "extraction_model": batch.extraction_model,
                "batch_warnings": len(batch.warnings),
            }
            rows.append([cells[column.title] for column in _CRITERIA])
    return Sheet("Criteria", _CRITERIA, rows)


def _limit_rows(batch: Batch) -> Iterator[list[Value]]:
    for criterion, name, _ in _named(batch):
        origin = {"source": batch.source, "item": name, "page": criterion.page, "criterion_id": criterion.id}
        for limit in criterion.numeric_thresholds:
            cells = origin | dict(limit)
            yield [cells[column.title] for column in _LIMITS]


def _summary_rows(batch: Batch) -> Iterator[list[Value]]:
    fields = [
        ("title", batch.title),
        ("nct", batch.nct),
        ("summary", batch.protocol_summary),
        *([("registry_limits", registry_phrase(batch.registry_limits))] if batch.registry_limits else []),
        *(("warning", warning) for warning in batch.warnings),
        ("extraction_model", batch.extraction_model),
        ("status", batch.status),
        ("created_at", batch.created_at.isoformat(timespec="seconds")),
        ("batch_id", batch.batch_id),
    ]
    return ([batch.source, name, value] for name, value in fields)


def _note(criterion: Criterion) -> str:
    return "\n".join(
        [
            criterion.text,
            *([f"Sub-items: {LOGIC[criterion.logic]}"] if criterion.logic else []),
            *(f"Limit: {limit_phrase(limit)}" for limit in criterion.numeric_thresholds),
            *(f"Window: {window_phrase(window)}" for window in criterion.temporal_constraints),
            *(f"Check: {flag_phrase(flag)}" for flag in criterion.flags),
        ]
    )
