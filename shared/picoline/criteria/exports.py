"""Batches as spreadsheets, and as highlights on the protocol's own pages."""

from collections.abc import Iterator, Sequence

from picoline.core.files.spreadsheets import Column, Sheet, Value, csv_bytes, xlsx_bytes
from picoline.core.ports.pages import Highlight
from picoline.criteria.phrases import (
    LOGIC,
    REJECTED,
    edit_lines,
    flag_phrase,
    in_doubt,
    limit_phrase,
    marked_text,
    paths,
    registry_phrase,
    review_lines,
    window_phrase,
)
from picoline.criteria.records import Batch, Criterion, CriterionReview, NumericThreshold

_COLORS = {"inclusion": (0.66, 0.87, 1.0), "exclusion": (1.0, 0.76, 0.6)}
_DOUBT_COLOR = (1.0, 0.95, 0.4)
_REJECTED_COLOR = (0.75, 0.75, 0.75)


def _columns(**widths: int) -> list[Column]:
    return [Column(name, width) for name, width in widths.items()]


_CRITERIA = _columns(
    source=18, nct=14, item=20, level=7, text=70, logic=8, page=7, thresholds=32, windows=28, conditions=24,
    category=16, assertion_status=17, negated=10, confidence=12, flags=36, criteria_type=14,
    source_section=24, label=7, id=12, parent_id=12, extraction_model=18, batch_warnings=16,
    decision=11, reviewed_by=22, reviewed_at=26, review_note=30, extracted_text=50, batch_status=15,
    reviewer_edits=50,
)  # fmt: skip
_LIMITS = _columns(
    source=18, item=20, variable=26, comparator=13, value=10, upper_value=13, lower_inclusive=16,
    upper_inclusive=16, unit=16, quote=44, page=7, criterion_id=14, set_by=12,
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
    """One for each page that a criterion is on: blue inclusion, orange exclusion, yellow in doubt.

    A rejected criterion is grey. An added one has no boxes, so it is told in the note before it.
    """
    marked: list[tuple[Criterion, str, list[str]]] = []
    for criterion, name, _ in _named(batch):
        if criterion.boxes:
            marked.append((criterion, name, [_note(criterion)]))
        elif marked and criterion.review and criterion.review.added:
            marked[-1][2].append(f"Followed by {name}:\n{_note(criterion)}")
    return [
        Highlight(
            page=page,
            rectangles=tuple((box.x0, box.y0, box.x1, box.y1) for box in criterion.boxes if box.page == page),
            color=_color(criterion),
            title=name,
            note="\n\n".join(notes),
        )
        for criterion, name, notes in marked
        for page in dict.fromkeys(box.page for box in criterion.boxes)
    ]


def _color(criterion: Criterion) -> tuple[float, float, float]:
    if criterion.rejected:
        return _REJECTED_COLOR
    return _DOUBT_COLOR if in_doubt(criterion) else _COLORS[criterion.criteria_type]


def _named(batch: Batch) -> Iterator[tuple[Criterion, str, int]]:
    """Each criterion, its name ("Inclusion 4 › b", which Excel cannot take for a date) and its level."""
    criteria = batch.with_rejected()
    found = paths(criteria)
    for criterion in criteria:
        path = found[criterion.id]
        name = f"{criterion.criteria_type.capitalize()} {' › '.join(path)}"
        yield criterion, f"{REJECTED} {name}" if criterion.rejected else name, len(path)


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
                "batch_status": batch.status,
                **_review_cells(criterion),
            }
            rows.append([cells[column.title] for column in _CRITERIA])
    return Sheet("Criteria", _CRITERIA, rows)


def _review_cells(criterion: Criterion) -> dict[str, Value]:
    review = criterion.review or CriterionReview()
    cells: dict[str, Value] = {
        "decision": review.decision,
        "reviewed_by": review.by,
        "reviewed_at": review.at.isoformat(timespec="seconds") if review.at else None,
        "review_note": review.note,
        "extracted_text": review.original.text if review.original else None,
        "reviewer_edits": "\n".join(edit_lines(criterion)),
    }
    if criterion.rejected:
        # No filter on type or limits, and no cell copied alone, may pass it off as live.
        cells |= dict.fromkeys(("thresholds", "windows", "conditions"))
        cells |= {"text": marked_text(criterion), "criteria_type": "rejected"}
    return cells


def _limit_rows(batch: Batch) -> Iterator[list[Value]]:
    for criterion, name, _ in _named(batch):
        if criterion.rejected:
            continue
        origin = {"source": batch.source, "item": name, "page": criterion.page, "criterion_id": criterion.id}
        for limit in criterion.numeric_thresholds:
            cells = origin | dict(limit) | {"set_by": "reviewer" if _is_reviewers(limit, criterion) else None}
            yield [cells[column.title] for column in _LIMITS]


def _is_reviewers(limit: NumericThreshold, criterion: Criterion) -> bool:
    review = criterion.review or CriterionReview()
    is_reworded = review.original is not None and limit.quote not in review.original.text
    return review.added or is_reworded or any(edit.now == limit for edit in review.edits)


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
    if (review := batch.review) and review.approved_at:
        fields.append(("approved_by", review.approved_by))
        fields.append(("approved_at", review.approved_at.isoformat(timespec="seconds")))
    return ([batch.source, name, value] for name, value in fields)


def _note(criterion: Criterion) -> str:
    if criterion.rejected:
        return "\n".join([marked_text(criterion), *review_lines(criterion)])
    return "\n".join(
        [
            criterion.text,
            *([f"Sub-items: {LOGIC[criterion.logic]}"] if criterion.logic else []),
            *(f"Limit: {limit_phrase(limit)}" for limit in criterion.numeric_thresholds),
            *(f"Window: {window_phrase(window)}" for window in criterion.temporal_constraints),
            *(f"Check: {flag_phrase(flag)}" for flag in criterion.flags),
            *review_lines(criterion),
        ]
    )
