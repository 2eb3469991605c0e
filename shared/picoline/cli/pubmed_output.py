"""What `picoline pubmed` prints for a person."""

from collections.abc import Callable

import click

from picoline.cli.articles import article_row
from picoline.cli.common import harmless, report, warn
from picoline.cli.drawing import show_rows
from picoline.core.ports.articles import Article
from picoline.literature.runs.replies import KnownPapers, LineCounts, Related, SearchPmids, SearchStatus
from picoline.literature.runs.search_log import when

_MOST_NAMED = 50
_PLACES = {"pubmed": "PubMed", "library": "the library"}


def percent(status: SearchStatus) -> int:
    """Listing takes the first tenth."""
    tally = status.tally
    if status.stage == "listing":
        return min(10, 10 * tally.listed // max(tally.count, 1))
    return 100 if status.stage == "done" else 10 + 89 * tally.handled // max(tally.to_fetch, 1)


def progress(status: SearchStatus) -> str:
    tally = status.tally
    if status.stage == "listing":
        return f"{tally.listed:,} of {tally.count:,} PMIDs listed"
    return f"{tally.handled - tally.missing:,} of {tally.to_fetch:,} records fetched"


def search(status: SearchStatus) -> None:
    tally = status.tally
    click.echo(f"Search {status.search_id}, started {when(status.started_at)}: {_state(status)}")
    click.echo(f"Query: {harmless(status.strategy.query)}")
    click.echo(f"PubMed counted {tally.count:,} and listed {tally.listed:,}; {progress(status)}.")
    click.echo(f"Library: {tally.added:,} added, {tally.duplicates:,} already there.")
    if tally.retracted:
        click.echo(f"Retracted: {tally.retracted:,}.")
    if change := status.difference:
        click.echo(
            f"Since search {status.rerun_of}: {change.new:,} new, {change.gone:,} gone, "
            f"{change.newly_retracted:,} newly retracted."
        )
    warn(status.warnings)
    if status.error:
        report(status.error)


def changes(pmids: SearchPmids, look_up: Callable[[list[str]], list[Article | None]]) -> None:
    for heading, listed in (("New", pmids.new), ("Gone", pmids.gone), ("Retracted", pmids.newly_retracted)):
        if named := listed[:_MOST_NAMED]:
            click.secho(f"\n{heading}", bold=True)
            pairs = zip(named, look_up(named), strict=True)
            show_rows([article_row(article) if article else (pmid,) for pmid, article in pairs], right={0})
        if rest := listed[_MOST_NAMED:]:
            click.echo(f"… and {len(rest):,} more, which --json lists.")


def listing(searches: list[SearchStatus]) -> None:
    if not searches:
        click.echo("This project has no search yet.")
    rows: list[tuple[str, ...]] = []
    for each in searches:
        what = f"re-run of {each.rerun_of}" if each.rerun_of else each.strategy.query
        rows.append((each.search_id, when(each.started_at), f"{each.tally.count:,}", _state(each), what))
    show_rows(rows, right={2})


def counts(reply: LineCounts) -> None:
    click.echo(f"Hits in {_PLACES[reply.where]}")
    rows = [
        (
            f"#{line.number}",
            "not run" if line.count is None else f"{line.count:,}",
            line.label or "",
            line.query,
        )
        for line in reply.lines
    ]
    show_rows(rows, right={1})
    warn([f"Line {line.number}: {warning}" for line in reply.lines for warning in line.warnings])
    warn(reply.warnings)


def known(reply: KnownPapers) -> None:
    place = _PLACES[reply.where]
    click.echo(f"{reply.found} found, {reply.lost} lost, {reply.unknown} unknown to {place}.")
    rows: list[tuple[str, ...]] = []
    for paper in reply.papers:
        rows.append((paper.outcome, paper.pmid, "[RETRACTED] " * paper.retracted + (paper.title or "")))
        for loss in paper.lost_by:
            how = "removed by NOT with" if loss.reason == "removed_by_not" else "not matched by"
            label = f" ({loss.label})" if loss.label else ""
            rows.append(("", "", f"{how} line {loss.line}{label}: {loss.query}"))
    show_rows(rows, right={1})
    warn(reply.warnings)


def related(reply: Related) -> None:
    click.secho("  ".join(map(harmless, article_row(reply.seed))), bold=True)
    click.echo(f"{reply.link.capitalize()} articles: {reply.count:,}")
    show_rows([article_row(article) for article in reply.articles], right={0})
    if reply.added is not None:
        click.echo(f"Library: {reply.added:,} added, {reply.duplicates:,} already there.")
    warn(reply.warnings)


def _state(status: SearchStatus) -> str:
    if status.status == "done":
        return "complete" if status.complete else "done, but INCOMPLETE"
    return "failed" if status.status == "failed" else "unfinished"
