"""A comparison in the terminal: the table, in as many parts as the width needs, and then its quotes."""

import math
from collections.abc import Iterator

from picoline.cli.drawing import NARROWEST, Drawable, paragraph, render, text
from picoline.studied.records import Cell, Comparison, Row
from picoline.studied.reports import labels

_COLORS = {"required": "green", "excluded": "red", "restricted": "yellow", "allowed": "cyan"}
_TOPIC_WIDTH, _NARROWEST_CELL = 16, 19


def render_comparison(comparison: Comparison, width: int) -> str:
    notes = [f"{labels.VERDICTS[name]}: {labels.MEANINGS[name]}" for name in ("restricted", "not_stated")]
    if any(trial.source_kind == "registry" for trial in comparison.details):
        notes.append(labels.REGISTRY_NOTE)
    blocks = [
        list(_trials(comparison)),
        *([table] for table in _tables(comparison, max(width, NARROWEST))),
        *(list(_quotes(row)) for row in comparison.rows),
        paragraph(" ".join(notes)),
        [part for warning in comparison.warnings for part in paragraph(warning, "Warning: ", "yellow")],
    ]
    return render(blocks, width)


def _trials(comparison: Comparison) -> Iterator[Drawable]:
    for trial in comparison.details:
        yield text(f"{trial.trial} · {labels.origin_phrase(trial)}, {labels.status_phrase(trial)}", "bold")
        yield from paragraph(trial.title, "  ")


def _tables(comparison: Comparison, width: int) -> Iterator[Drawable]:
    from rich.box import SIMPLE_HEAD
    from rich.console import Group
    from rich.table import Table

    count = len(comparison.trials)
    across = math.ceil(count / math.ceil(count / ((width - _TOPIC_WIDTH) // _NARROWEST_CELL)))
    for start in range(0, count, across):
        part = slice(start, start + across)
        table = Table("", box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in comparison.trials[part]:
            table.add_column(text(name))
        for row in comparison.rows:
            table.add_row(text(row.topic), *(Group(*_cell(cell)) for cell in row.cells[part]))
        yield table


def _cell(cell: Cell) -> list[Drawable]:
    verdict = text(labels.verdict_phrase(labels.shown(cell)), _COLORS.get(cell.verdict, ""))
    return [verdict, *paragraph(cell.limit or ""), *(text(note, "italic") for note in labels.notes(cell))]


def _quotes(row: Row) -> Iterator[Drawable]:
    if stated := [cell for cell in row.cells if labels.quotes(cell)]:
        yield text(row.topic, "bold")
    for cell in stated:
        yield from paragraph(
            f"{cell.trial} · {labels.cell_phrase(cell)}", "  ", _COLORS.get(cell.verdict, "")
        )
        yield from paragraph(" ".join(labels.notes(cell)), "    ", "italic")
        for place, evidence in enumerate(labels.quotes(cell)):
            page = f" p.{evidence.page}" if evidence.page else ""
            yield from paragraph(
                f"“{evidence.quote}”{page}", "    also " if place or not cell.quote else "    "
            )
