"""A batch as a tree in the terminal."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import click

from picoline.cli.common import harmless
from picoline.criteria.phrases import (
    LOGIC,
    flag_phrase,
    in_doubt,
    limit_phrase,
    marked_text,
    paths,
    registry_phrase,
    review_lines,
    status_phrase,
    window_phrase,
)
from picoline.criteria.records import Batch, Criterion

_COLORS = {"inclusion": "green", "exclusion": "red"}
_NARROWEST, _WIDEST = 40, 120
_SIGN_THEN_NUMBER = re.compile(r"(?<=[<>≤≥=]) (?=\d)")


def render_batch(batch: Batch, width: int) -> str:
    """Styled for `click.echo`, which drops the styles when the output is not a terminal."""
    width = max(_NARROWEST, min(width, _WIDEST))
    summary = batch.protocol_summary.removeprefix(f"{batch.title}.")  # The title is just above.
    blocks = [_heading(batch, width), _paragraph(summary, width)]
    blocks.append(_paragraph(registry_phrase(batch.registry_limits), width, "Registry fields: "))
    criteria = batch.with_rejected()
    depths = {identifier: len(path) for identifier, path in paths(criteria).items()}
    for (kind, section), group in groupby(criteria, lambda c: (c.criteria_type, c.source_section)):
        name = section or f"{kind.capitalize()} criteria"
        if kind not in name.lower():
            name = f"{kind.capitalize()}: {name}"
        heading = _paragraph(name, width, fg=_COLORS[kind], bold=True)
        blocks.append([*heading, *_section(list(group), depths, width)])
    blocks.append(_paragraph(_totals(batch.criteria), width, bold=True))
    blocks.append(_paragraph(_progress(batch), width, "Review: "))
    blocks.append(
        [row for text in batch.warnings for row in _paragraph(text, width, "Warning: ", fg="yellow")]
    )
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _heading(batch: Batch, width: int) -> list[str]:
    facts = (batch.nct, batch.source, f"engine: {batch.extraction_model}", status_phrase(batch))
    return [
        *_paragraph(batch.title, width, bold=True),
        *_paragraph(" · ".join(dict.fromkeys(filter(None, facts))), width, dim=True),
    ]


def _section(criteria: Sequence[Criterion], depths: dict[str, int], width: int) -> Iterator[str]:
    marker_widths: dict[str | None, int] = {}
    for criterion in criteria:
        widest = marker_widths.get(criterion.parent_id, 0)
        marker_widths[criterion.parent_id] = max(widest, len(_marker(criterion)))
    margin = max((len(f"  p.{criterion.page}") for criterion in criteria if criterion.page), default=0)
    indents: dict[str | None, int] = {}
    shown_page = None
    for criterion in criteria:
        start = min(indents.get(criterion.parent_id, 2 * depths[criterion.id]), width // 3)
        lead = " " * start + _marker(criterion).rjust(marker_widths[criterion.parent_id]) + " "
        indents[criterion.id] = len(lead)
        first, *rest = _wrap(marked_text(criterion), width - margin, lead) or [lead]
        if criterion.page and (criterion.page != shown_page or not criterion.parent_id):
            first = first.ljust(width - margin) + click.style(f"p.{criterion.page}".rjust(margin), dim=True)
        shown_page = criterion.page
        yield from (first, *rest)
        yield from _remarks(criterion, width - margin, " " * len(lead))


def _remarks(criterion: Criterion, width: int, indent: str) -> Iterator[str]:
    for line in review_lines(criterion):
        yield from _paragraph(line, width, f"{indent}» ", fg="magenta")
    if criterion.rejected:
        return
    facts = [
        *map(limit_phrase, criterion.numeric_thresholds),
        *map(window_phrase, criterion.temporal_constraints),
    ]
    yield from _paragraph(" · ".join(facts), width, f"{indent}↳ ", dim=True)
    for flag in criterion.flags if in_doubt(criterion) else ():
        yield from _paragraph(flag_phrase(flag), width, f"{indent}? ", fg="yellow")
    if criterion.logic:
        yield indent + click.style(f"[{LOGIC[criterion.logic]}]", fg="cyan")


def _marker(criterion: Criterion) -> str:
    return f"{harmless(criterion.label)}." if criterion.label else "•"


def _totals(criteria: Sequence[Criterion]) -> str:
    top = [criterion.criteria_type for criterion in criteria if not criterion.parent_id]
    totals = f"{top.count('inclusion')} inclusion and {top.count('exclusion')} exclusion criteria"
    if nested := len(criteria) - len(top):
        totals += f", with {nested} sub-item{'s' * (nested > 1)}"
    doubtful = sum(map(in_doubt, criteria))
    return f"{totals}; {doubtful} to check (marked ?)." if doubtful else f"{totals}."


def _progress(batch: Batch) -> str:
    counts = batch.review.counts if batch.review else {}
    return ", ".join(f"{count} {decision}" for decision, count in sorted(counts.items()))


def _paragraph(text: str, width: int, lead: str = "", **style: Any) -> list[str]:
    return [click.style(row, **style) if style else row for row in _wrap(text, width, lead)]


def _wrap(text: str, width: int, lead: str) -> list[str]:
    # A sign at the end of a row is easily missed, so it stays with its number.
    rows = textwrap.wrap(
        _SIGN_THEN_NUMBER.sub("\xa0", harmless(text)),
        max(width, len(lead) + 10),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [row.replace("\xa0", " ") for row in rows]
