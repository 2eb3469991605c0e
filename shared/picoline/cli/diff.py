"""`picoline diff`. In the terminal, marks carry the meaning and colour only repeats it."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from picoline.cli.common import json_option, print_json, project_option
from picoline.cli.drawing import Drawable, paragraph, render, terminal_width, text
from picoline.cli.many_sources import expand, is_folder
from picoline.core.errors import InputError
from picoline.core.projects import LOCAL_USER
from picoline.criteria.phrases import paths
from picoline.criteria.records import Batch, Criterion
from picoline.criteria.review.carrying import Carried, Reason
from picoline.studied.amendments.changes import Comparison
from picoline.studied.amendments.records import Aspect, Change, Diff, Span
from picoline.wiring import App
from picoline.wiring.local_sources import extract_source, source_name

_COLOURS = {"added": "green", "removed": "red", "changed": "yellow"}
_ASPECTS: dict[Aspect, str] = {
    "text": "Footnote",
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


@click.command("diff")
@click.argument("old")
@click.argument("new")
@json_option
@click.option("--carry-reviews", is_flag=True, help="Copy OLD's reviews of unchanged criteria to NEW.")
@project_option
def command(old: str, new: str, as_json: bool, carry_reviews: bool, project: str) -> None:
    """Show which criteria were added, removed or changed.

    OLD and NEW are two versions of a protocol, or a protocol and its registry record: anything that
    `picoline extract` takes but a folder.
    """
    if old == new == "-":
        raise InputError("Only one of OLD and NEW can come from standard input.")
    app = App()
    project_id = app.projects.named(project).id
    was, now = _extracted(app, project_id, old), _extracted(app, project_id, new)
    diff = Comparison(was, now).diff()
    if carry_reviews:
        # An upgrade extracts OLD anew, and its reviews stay with the earlier batch.
        find = app.reviews.reviewed_before if was.batch_id == now.batch_id else app.reviews.last_reviewed
        reviewed = find(app.criteria.protocols.get(project_id, was.protocol_id))
        old_id = reviewed.id if reviewed else was.batch_id
        diff.reviews = app.amendments.carry_reviews(project_id, old_id, now.batch_id, LOCAL_USER)
    if as_json:
        print_json(diff)
    else:
        click.echo(render_diff(diff, was, now, terminal_width()))


def _extracted(app: App, project_id: str, name: str) -> Batch:
    if is_folder(name):
        raise InputError(f"{name}: This is a folder, not a file.")
    (source,) = expand([name])
    try:
        batch = extract_source(app, project_id, source)
    except InputError as error:
        raise InputError(f"{source_name(source)}: {error}") from error
    unreviewed = app.reviews.extracted_batch(project_id, batch.batch_id)
    return unreviewed.model_copy(update={"source": batch.source})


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
