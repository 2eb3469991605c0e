"""A diff in the terminal. Marks carry the meaning, and colour only repeats it."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import click

from picoline.cli.common import harmless
from picoline.criteria.phrases import paths
from picoline.criteria.records import Batch, Criterion
from picoline.criteria.review.carrying import Carried, Reason
from picoline.studied.amendments.records import Aspect, Change, Diff, Span

_COLOURS = {"added": "green", "removed": "red", "changed": "yellow"}
_ASPECTS: dict[Aspect, str] = {
    "criteria_type": "Type",
    "parent": "Under",
    "cohort": "Heading",
    "logic": "Logic",
}
_REASONS: dict[Reason, str] = {
    "changed": "it changed or is gone, or a parent or sub-item did",
    "already_decided": "it has its own decision in the new version",
    "read_differently": "its limits or logic were read differently this time",
    "related_decision": "a parent or sub-item is reviewed differently",
    "added_in_review": "a reviewer added it; add it again if it is still missing",
}
# Not [- -] and {+ +}, which would read as a minus or plus on the number inside.
_OPEN, _CLOSE = "⟦", "⟧"
_Paths = dict[str, tuple[str, ...]]


def render_diff(diff: Diff, old: Batch, new: Batch, width: int) -> str:
    """Styled for `click.echo`, which drops the styles when the output is not a terminal."""
    old_paths, new_paths = paths(old.criteria), paths(new.criteria)
    blocks = [[*_rows(old.source, width, "Old: ", bold=True), *_rows(new.source, width, "New: ", bold=True)]]
    blocks += [list(_change(change, old_paths, new_paths, width)) for change in diff.changes]
    blocks.append(_rows(_totals(diff), width, bold=True))
    if diff.reviews:
        blocks.append(list(_reviews(diff.reviews, width)))
    blocks.append([row for text in diff.warnings for row in _rows(text, width, "Warning: ", fg="yellow")])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _change(change: Change, old_paths: _Paths, new_paths: _Paths, width: int) -> Iterator[str]:
    old, new = change.old, change.new
    places = [_place(side, known) for side, known in ((old, old_paths), (new, new_paths)) if side]
    title = f"{change.kind.capitalize()}: {' → '.join(dict.fromkeys(places))}"
    yield from _rows(title, width, fg=_COLOURS[change.kind], bold=True)
    if old and new and not change.words:
        yield from _rows(new.text, width, "       ")
    else:
        if old:
            yield from _marked(old.text, [word.old for word in change.words], width, "  was  ", "red")
        if new:
            yield from _marked(new.text, [word.new for word in change.words], width, "  now  ", "green")
    for move in change.structure:
        yield from _rows(f"{_ASPECTS[move.aspect]}: {move.summary}", width, "     ↳ ", fg="cyan")
    for value in (*change.limits, *change.windows):
        yield from _rows(value.summary, width, "     ↳ ", fg="cyan")


def _place(criterion: Criterion, known: _Paths) -> str:
    page = f" (p.{criterion.page})" if criterion.page else ""
    return f"{criterion.criteria_type} {'.'.join(known[criterion.id])}{page}"


def _marked(text: str, spans: Sequence[Span], width: int, lead: str, colour: str) -> Iterator[str]:
    text = text.replace(_OPEN, "[").replace(_CLOSE, "]")
    parts, position = [], 0
    for span in spans:
        if span.text:
            parts += [text[position : span.start], _OPEN, text[span.start : span.end], _CLOSE]
            position = span.end
    inside = False
    for row in _rows("".join(parts) + text[position:], width, lead):
        styled = []
        for piece in filter(None, re.split(f"(?={_OPEN})|(?<={_CLOSE})", row[len(lead) :])):
            inside = inside or piece.startswith(_OPEN)
            styled.append(click.style(piece, fg=colour, bold=True) if inside else piece)
            inside = inside and not piece.endswith(_CLOSE)
        yield click.style(row[: len(lead)], fg=colour) + "".join(styled)


def _totals(diff: Diff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    found = ", ".join(f"{counts[kind]} {kind}" for kind in ("changed", "added", "removed") if counts[kind])
    return f"{found or 'No changes'}; {diff.unchanged} unchanged."


def _reviews(reviews: Carried, width: int) -> Iterator[str]:
    there = sum(left.reason == "already_decided" for left in reviews.left_behind)
    yield from _rows(
        f"{len(reviews.carried)} carried over, {there} already decided, {reviews.pending} pending.",
        width,
        "Reviews: ",
        bold=True,
    )
    for left in reviews.left_behind:
        if left.reason != "already_decided":
            text = f'"{left.text}" ({left.decision}): {_REASONS[left.reason]}.'
            yield from _rows(text, width, "  Not carried: ")


def _rows(text: str, width: int, lead: str = "", **style: Any) -> list[str]:
    # A sign at the end of a row is easily missed, so it stays with its number.
    rows = textwrap.wrap(
        re.sub(r"(?<=[<>≤≥=]) (?=⟦?\d)", "\xa0", harmless(text)),
        max(width, 40),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )
    rows = [row.replace("\xa0", " ") for row in rows]
    return [click.style(row, **style) for row in rows] if style else rows
