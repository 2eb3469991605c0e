import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, get_args

import click
from pydantic import BaseModel

from picoline.cli import pubmed_output as output
from picoline.cli.common import in_project, print_json, to_json
from picoline.cli.drawing import progress_bar
from picoline.cli.query import read_strategy
from picoline.core.errors import InputError, ServiceError
from picoline.core.ports.literature import Link
from picoline.core.projects import Project
from picoline.literature.runs.checks import check_known, count_lines
from picoline.literature.runs.replies import MAX_RELATED, SearchStatus
from picoline.literature.runs.search_log import as_markdown
from picoline.literature.runs.strategy_choice import Chosen
from picoline.wiring import App

Reply = TypeVar("Reply", bound=BaseModel)

query_option = click.option("--query", metavar="TEXT", help="A PubMed query, in place of the saved strategy.")
file_option = click.option(
    "--file",
    type=click.Path(path_type=Path, allow_dash=True),
    metavar="FILE",
    help="A PubMed or Ovid strategy, in place of the saved one; - reads standard input.",
)
library_option = click.option("--library", is_flag=True, help="Work offline, on the project's library.")
afresh_option = click.option("--afresh", is_flag=True, help="Start anew though the same one is unfinished.")
search_argument = click.argument("search_id", required=False)


@click.group("pubmed")
def command() -> None:
    """Run, check and report a systematic search of PubMed.

    NCBI's disclaimer and copyright notice: https://www.ncbi.nlm.nih.gov/About/disclaimer.html
    """


@command.command()
@query_option
@file_option
@afresh_option
@in_project
def run(
    app: App, project: Project, query: str | None, file: Path | None, afresh: bool, as_json: bool
) -> None:
    """Fetch every hit into the library. Run it again to resume after an interruption."""
    chosen = _choose(app, project, query, file)
    _follow(app, project.id, app.searches.start(project.id, chosen.as_run(), afresh=afresh), as_json)


@command.command()
@search_argument
@afresh_option
@in_project
def rerun(app: App, project: Project, search_id: str | None, afresh: bool, as_json: bool) -> None:
    """Repeat a search, by default the latest, and show what is new, gone or retracted."""
    _follow(app, project.id, app.searches.rerun(project.id, search_id, afresh=afresh), as_json)


@command.command()
@search_argument
@in_project
def retry(app: App, project: Project, search_id: str | None, as_json: bool) -> None:
    """Finish a failed or interrupted search, by default the latest."""
    found = app.searches.status(project.id, search_id)
    if found.status == "done":
        raise InputError(f"Search {found.search_id} is finished. To repeat it, use `picoline pubmed rerun`.")
    _follow(app, project.id, found, as_json)


@command.command()
@search_argument
@in_project
def status(app: App, project: Project, search_id: str | None, as_json: bool) -> None:
    """Show a search, by default the latest."""
    _show_search(app, project.id, app.searches.status(project.id, search_id), as_json)


@command.command("list")
@in_project
def list_searches(app: App, project: Project, as_json: bool) -> None:
    """List the project's searches, newest first."""
    searches = app.searches.all(project.id)
    if as_json:
        click.echo(to_json({"searches": [search.model_dump(mode="json") for search in searches]}))
    else:
        output.listing(searches)


@command.command()
@query_option
@file_option
@library_option
@in_project
def counts(
    app: App, project: Project, query: str | None, file: Path | None, library: bool, as_json: bool
) -> None:
    """Count the hits of each line."""
    chosen = _choose(app, project, query, file)
    database = app.searchable("library" if library else "pubmed", project.id)
    _show(count_lines(chosen, database), output.counts, as_json)


@command.command()
@click.argument("pmids", nargs=-1, required=True)
@query_option
@file_option
@library_option
@in_project
def known(
    app: App,
    project: Project,
    pmids: tuple[str, ...],
    query: str | None,
    file: Path | None,
    library: bool,
    as_json: bool,
) -> None:
    """Check that the search finds the papers with these PMIDS, and name the lines that lose them."""
    chosen = _choose(app, project, query, file)
    database = app.searchable("library" if library else "pubmed", project.id)
    words = " ".join(pmids).replace(",", " ").replace(";", " ").split()
    asked = [word for word in words if word.lower() not in ("pmid", "pmid:")]
    _show(check_known(chosen, database, asked), output.known, as_json)


@command.command()
@click.argument("pmid")
@click.option("--link", type=click.Choice(get_args(Link)), default="similar", show_default=True)
@click.option("--limit", type=click.IntRange(1, MAX_RELATED), default=20, show_default=True)
@click.option("--save", is_flag=True, help="Add them to the library, and log a citation search.")
@in_project
def related(app: App, project: Project, pmid: str, link: Link, limit: int, save: bool, as_json: bool) -> None:
    """Show the articles that are similar to a PMID, are citing it, or are cited by it."""
    found = app.citation_searches.related(project.id, pmid, link, limit=limit, save=save)
    _show(found, output.related, as_json)


@command.command()
@in_project
def log(app: App, project: Project, as_json: bool) -> None:
    """Print the PRISMA-S search log as Markdown."""
    written = app.search_logs.write(project)
    _show(written, lambda reply: click.echo(as_markdown(reply), nl=False), as_json)


def _choose(app: App, project: Project, query: str | None, file: Path | None) -> Chosen:
    return app.strategy_chooser.choose(project, query=query, strategy=read_strategy(file) if file else None)


def _follow(app: App, project_id: str, search: SearchStatus, as_json: bool) -> None:
    if search.tally.listed:
        click.echo(f"Resuming search {search.search_id}.", err=True)
    # A failed attempt is repeated at once and then raised, so its traceback would only be noise.
    job_log = logging.getLogger("picoline.core.jobs.runner")
    level = job_log.level
    job_log.setLevel(logging.ERROR)
    try:
        with progress_bar() as update:
            for latest in app.searches.drive(project_id, search.search_id):
                if not as_json:
                    update(output.progress(latest), output.percent(latest), 100)
    except ServiceError as error:
        advice = f"What was fetched is kept: `picoline pubmed retry {search.search_id}` goes on from there."
        raise ServiceError(f"{error} {advice}") from error
    finally:
        job_log.setLevel(level)
    _show_search(app, project_id, latest, as_json)


def _show_search(app: App, project_id: str, search: SearchStatus, as_json: bool) -> None:
    pmids = app.searches.pmids(project_id, search.search_id) if search.status == "done" else None
    if as_json:
        click.echo(to_json(search.model_dump(mode="json") | {"pmids": pmids.model_dump() if pmids else None}))
        return
    output.search(search)
    if pmids:
        output.changes(pmids, lambda wanted: app.library.by_pmids(project_id, wanted))


def _show(reply: Reply, readable: Callable[[Reply], None], as_json: bool) -> None:
    if as_json:
        print_json(reply)
    else:
        readable(reply)
