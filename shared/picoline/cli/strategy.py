from collections.abc import Callable
from functools import wraps
from pathlib import Path

import click

from picoline.cli.common import harmless, in_project, print_json, reading_project, warn
from picoline.cli.pubmed import file_option, query_option
from picoline.cli.query import conflict_as_bad_input, read_strategy
from picoline.core.ports.literature import Where
from picoline.core.projects import Project
from picoline.literature.runs.peer_review import review_chosen
from picoline.search.as_written import AsWritten
from picoline.search.review.findings import ELEMENTS
from picoline.search.saved import SavedStrategy
from picoline.wiring import App

_COLOURS = {"error": "red", "warning": "yellow", "note": None}
number_argument = click.argument("number", type=int)
label_option = click.option("--label", metavar="NAME", help="The line's name.")


@click.group("strategy")
def command() -> None:
    """Edit the project's saved search strategy, or peer review any strategy."""


def changing(change: Callable[..., SavedStrategy]) -> Callable[..., None]:
    """The change is given the revision to work on, and its result is shown."""

    @click.option("--revision", type=int, help="Refuse the change unless the strategy is at this revision.")
    @reading_project
    @wraps(change)
    def changed(app: App, project: Project, revision: int | None, as_json: bool, **options: object) -> None:
        revision = app.strategies.get(project).revision if revision is None else revision
        with conflict_as_bad_input():
            saved = change(app, project, revision, **options)
        _show(saved, project, as_json)

    return changed


@command.command()
@reading_project
def show(app: App, project: Project, as_json: bool) -> None:
    """Show each line in the syntax it was written in."""
    _show(app.strategies.get(project), project, as_json)


@command.command()
@click.argument("text")
@click.option(
    "--at", type=int, metavar="NUMBER", help="Its place. By default last, where it becomes the search."
)
@label_option
@changing
def insert(
    app: App, project: Project, revision: int, text: str, at: int | None, label: str | None
) -> SavedStrategy:
    """Add a line in PubMed or Ovid syntax."""
    return app.strategies.insert_line(project, at, text, revision=revision, label=label or "")


@command.command()
@number_argument
@click.argument("text", required=False)
@label_option
@changing
def edit(
    app: App, project: Project, revision: int, number: int, text: str | None, label: str | None
) -> SavedStrategy:
    """Give a line another TEXT, another name, or both."""
    return app.strategies.edit_line(project, number, text, revision=revision, label=label)


@command.command()
@number_argument
@changing
def delete(app: App, project: Project, revision: int, number: int) -> SavedStrategy:
    """Delete a line, and take it out of the lines that use it."""
    return app.strategies.delete_line(project, number, revision=revision)


@command.command()
@number_argument
@click.argument("to", type=int)
@changing
def move(app: App, project: Project, revision: int, number: int, to: int) -> SavedStrategy:
    """Make line NUMBER line TO."""
    return app.strategies.move_line(project, number, to, revision=revision)


@command.command()
@click.argument("state", type=click.Choice(["on", "off"]))
@changing
def rct(app: App, project: Project, revision: int, state: str) -> SavedStrategy:
    """Add or remove Cochrane's filter for randomised trials."""
    return app.strategies.set_trials_filter(project, wanted=state == "on", revision=revision)


@command.command()
@changing
def undo(app: App, project: Project, revision: int) -> SavedStrategy:
    """Take back the last change."""
    return app.strategies.undo(project, revision=revision)


@command.command()
@changing
def redo(app: App, project: Project, revision: int) -> SavedStrategy:
    """Make again the change that was last taken back."""
    return app.strategies.redo(project, revision=revision)


@command.command()
@query_option
@file_option
@click.option("--hits", type=click.Choice(["pubmed", "library"]), help="Also count each line's hits there.")
@in_project
def review(
    app: App, project: Project, query: str | None, file: Path | None, hits: Where | None, as_json: bool
) -> None:
    """Check a strategy by the elements of PRESS that code can judge."""
    chosen = app.strategy_chooser.choose(project, query=query, strategy=read_strategy(file) if file else None)
    found = review_chosen(chosen, app.vocabulary, app.searchable(hits, project.id) if hits else None)
    if as_json:
        print_json(found)
        return
    for element, title in ELEMENTS.items():
        findings = [finding for finding in found.findings if finding.element == element]
        click.secho(title if findings else f"{title}: nothing found", bold=bool(findings))
        for finding in findings:
            severity = click.style(f"{finding.severity:7}", fg=_COLOURS[finding.severity])
            click.echo(
                f"  {severity} {f'#{finding.line} ' if finding.line else ''}{harmless(finding.message)}"
            )
    click.echo()
    for left in found.not_judged:
        click.secho(harmless(left), dim=True)


def _show(saved: SavedStrategy, project: Project, as_json: bool) -> None:
    written = AsWritten.of(saved, project)
    if as_json:
        print_json(written)
        return
    for line in written.lines:
        if line.label:
            click.secho(harmless(line.label), dim=True, err=True)
        click.echo(f"#{line.number} {harmless(line.text)}")
    warn(written.warnings)
    click.echo(f"Revision {written.revision}.", err=True)
