import click

from picoline.cli.common import json_option, project_option, to_json
from picoline.cli.diff_view import render_diff
from picoline.cli.drawing import terminal_width
from picoline.cli.many_sources import expand, is_folder
from picoline.core.errors import InputError
from picoline.core.projects import LOCAL_USER
from picoline.criteria.records import Batch
from picoline.studied.amendments.changes import Comparison
from picoline.studied.amendments.service import Amendments
from picoline.wiring import App
from picoline.wiring.local_sources import extract_source, source_name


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
        reviewed = app.reviews.last_reviewed(app.criteria.protocols.get(project_id, was.protocol_id))
        old_id = reviewed.id if reviewed else was.batch_id
        diff.reviews = Amendments(app.reviews).carry_reviews(project_id, old_id, now.batch_id, LOCAL_USER)
    if as_json:
        click.echo(to_json(diff.model_dump(mode="json")))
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
