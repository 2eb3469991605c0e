"""A comparison in the terminal: the table, in as many parts as the width needs, and then its quotes."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import click

from picoline.cli.common import harmless
from picoline.studied.records import Cell, Comparison, Row
from picoline.studied.reports import labels

_COLORS = {"required": "green", "excluded": "red", "restricted": "yellow", "allowed": "cyan"}
_NARROWEST = 40
_TOPIC_WIDTH, _NARROWEST_CELL, _WIDEST_CELL = 16, 16, 36
_GAP = "  "
_SIGN_THEN_NUMBER = re.compile(r"(?<=[<>≤≥=]) (?=\d)")


def render_comparison(comparison: Comparison, width: int) -> str:
    """Styled for `click.echo`, which drops the styles when the output is not a terminal."""
    width = max(width, _NARROWEST)
    notes = [f"Not stated: {labels.MEANINGS['not_stated']}"]
    if any(trial.source_kind == "registry" for trial in comparison.details):
        notes.append(labels.REGISTRY_NOTE)
    blocks = [
        list(_trials(comparison, width)),
        *_tables(comparison, width),
        *(list(_quotes(row, width)) for row in comparison.rows),
        _wrap(" ".join(notes), width),
        [
            click.style(line, fg="yellow")
            for text in comparison.warnings
            for line in _wrap(text, width, "Warning: ")
        ],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _trials(comparison: Comparison, width: int) -> Iterator[str]:
    for trial in comparison.details:
        facts = f"{labels.origin_phrase(trial)}, {labels.status_phrase(trial)}"
        yield from (click.style(line, bold=True) for line in _wrap(f"{trial.trial} · {facts}", width))
        yield from _wrap(trial.title, width, _GAP)


def _tables(comparison: Comparison, width: int) -> Iterator[list[str]]:
    count, room = len(comparison.trials), width - _TOPIC_WIDTH
    parts = math.ceil(count / (room // (_NARROWEST_CELL + len(_GAP))))
    across = math.ceil(count / parts)
    cell_width = min(room // across - len(_GAP), _WIDEST_CELL)
    for start in range(0, count, across):
        names = comparison.trials[start : start + across]
        rule = "─" * (_TOPIC_WIDTH + len(names) * (cell_width + len(_GAP)))
        lines = [*_side_by_side("", [_column(name, cell_width) for name in names], cell_width), rule]
        for row in comparison.rows:
            columns = [_cell(cell, cell_width) for cell in row.cells[start : start + across]]
            lines += _side_by_side(row.topic, columns, cell_width)
        yield lines


def _cell(cell: Cell, width: int) -> list[str]:
    verdict = labels.verdict_phrase(cell.verdict)
    coloured = click.style(verdict, fg=_COLORS.get(cell.verdict)) + " " * (width - len(verdict))
    return [coloured, *_column(cell.limit or "", width)]


def _side_by_side(topic: str, columns: Sequence[Sequence[str]], cell_width: int) -> Iterator[str]:
    for first, *rest in zip_longest(_column(topic, _TOPIC_WIDTH), *columns):
        yield _GAP.join([first or " " * _TOPIC_WIDTH, *(part or " " * cell_width for part in rest)]).rstrip()


def _column(text: str, width: int) -> list[str]:
    return [line.ljust(width) for line in _wrap(text, width)]


def _quotes(row: Row, width: int) -> Iterator[str]:
    stated = [cell for cell in row.cells if labels.quotes(cell)]
    if stated:
        yield from (click.style(line, bold=True) for line in _wrap(row.topic, width))
    for cell in stated:
        for line in _wrap(f"{cell.trial} · {labels.cell_phrase(cell)}", width, _GAP):
            yield click.style(line, fg=_COLORS.get(cell.verdict))
        for place, evidence in enumerate(labels.quotes(cell)):
            page = f" p.{evidence.page}" if evidence.page else ""
            lead = "    also " if place or not cell.quote else "    "
            yield from _wrap(f"“{evidence.quote}”{page}", width, lead)


def _wrap(text: str, width: int, lead: str = "") -> list[str]:
    # A sign at the end of a line is easily missed, so it stays with its number.
    lines = textwrap.wrap(
        _SIGN_THEN_NUMBER.sub("\xa0", harmless(text)),
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )
    return [line.replace("\xa0", " ") for line in lines]
