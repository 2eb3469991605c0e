"""A diff in the terminal. Marks carry the meaning, and colour only repeats it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from picoline.cli.drawing import Drawable, paragraph, render, text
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
    old_paths, new_paths = paths(old.criteria), paths(new.criteria)
    blocks: list[list[Drawable]] = [
        [*paragraph(old.source, "Old: ", "bold"), *paragraph(new.source, "New: ", "bold")],
        *(list(_change(change, old_paths, new_paths)) for change in diff.changes),
        [text(_totals(diff), "bold")],
        list(_reviews(diff.reviews)) if diff.reviews else [],
        [part for warning in diff.warnings for part in paragraph(warning, "Warning: ", "yellow")],
    ]
    return render(blocks, width)


def _change(change: Change, old_paths: _Paths, new_paths: _Paths) -> Iterator[Drawable]:
    old, new = change.old, change.new
    places = [_place(side, known) for side, known in ((old, old_paths), (new, new_paths)) if side]
    yield text(
        f"{change.kind.capitalize()}: {' → '.join(dict.fromkeys(places))}", f"bold {_COLOURS[change.kind]}"
    )
    if old and new and not change.words:
        yield from paragraph(new.text, "       ")
    else:
        if old:
            yield from _marked(old.text, [word.old for word in change.words], "  was  ", "red")
        if new:
            yield from _marked(new.text, [word.new for word in change.words], "  now  ", "green")
    for move in change.structure:
        yield from paragraph(f"{_ASPECTS[move.aspect]}: {move.summary}", "     ↳ ", "cyan")
    for value in (*change.limits, *change.windows):
        yield from paragraph(value.summary, "     ↳ ", "cyan")


def _place(criterion: Criterion, known: _Paths) -> str:
    page = f" (p.{criterion.page})" if criterion.page else ""
    return f"{criterion.criteria_type} {'.'.join(known[criterion.id])}{page}"


def _marked(wording: str, spans: Sequence[Span], lead: str, colour: str) -> list[Drawable]:
    wording = wording.replace(_OPEN, "[").replace(_CLOSE, "]")
    parts, position = [], 0
    for span in spans:
        if span.text:
            parts += [wording[position : span.start], _OPEN, wording[span.start : span.end], _CLOSE]
            position = span.end
    marked = text("".join(parts) + wording[position:])
    marked.highlight_regex(f"{_OPEN}.*?{_CLOSE}", f"bold {colour}")
    return paragraph(marked, lead)


def _totals(diff: Diff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    found = ", ".join(f"{counts[kind]} {kind}" for kind in ("changed", "added", "removed") if counts[kind])
    return f"{found or 'No changes'}; {diff.unchanged} unchanged."


def _reviews(reviews: Carried) -> Iterator[Drawable]:
    there = sum(left.reason == "already_decided" for left in reviews.left_behind)
    counts = f"{len(reviews.carried)} carried over, {there} already decided, {reviews.pending} pending."
    yield from paragraph(counts, "Reviews: ", "bold")
    for left in reviews.left_behind:
        if left.reason != "already_decided":
            yield from paragraph(
                f'"{left.text}" ({left.decision}): {_REASONS[left.reason]}.', "  Not carried: "
            )
