"""What `picoline pubmed` prints for a person."""

from collections.abc import Callable, Iterable

import click

from picoline.cli.common import harmless, report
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
    _warn(status.warnings)
    if status.error:
        report(status.error)


def changes(pmids: SearchPmids, look_up: Callable[[list[str]], list[Article | None]]) -> None:
    for heading, listed in (("New", pmids.new), ("Gone", pmids.gone), ("Retracted", pmids.newly_retracted)):
        if named := listed[:_MOST_NAMED]:
            click.secho(f"\n{heading}", bold=True)
            for pmid, article in zip(named, look_up(named), strict=True):
                click.echo(_article(article) if article else f"{pmid:>9}")
        if rest := listed[_MOST_NAMED:]:
            click.echo(f"… and {len(rest):,} more, which --json lists.")


def listing(searches: list[SearchStatus]) -> None:
    if not searches:
        click.echo("This project has no search yet.")
    for each in searches:
        what = f"re-run of {each.rerun_of}" if each.rerun_of else _short(each.strategy.query, 50)
        click.echo(
            f"{each.search_id}  {when(each.started_at)}  {each.tally.count:>7,}  {_state(each)}  {what}"
        )


def counts(reply: LineCounts) -> None:
    click.echo(f"Hits in {_PLACES[reply.where]}")
    for line in reply.lines:
        count = "not run" if line.count is None else f"{line.count:,}"
        label = f"{harmless(line.label)}  " if line.label else ""
        click.echo(f"#{line.number:<3} {count:>11}  {label}{_short(line.query, 80)}")
    _warn([f"Line {line.number}: {warning}" for line in reply.lines for warning in line.warnings])
    _warn(reply.warnings)


def known(reply: KnownPapers) -> None:
    place = _PLACES[reply.where]
    click.echo(f"{reply.found} found, {reply.lost} lost, {reply.unknown} unknown to {place}.")
    for paper in reply.papers:
        mark = "[RETRACTED] " if paper.retracted else ""
        click.echo(f"{paper.outcome:<7} {paper.pmid:>9}  {mark}{harmless(paper.title or '')}".rstrip())
        for loss in paper.lost_by:
            how = "removed by NOT with" if loss.reason == "removed_by_not" else "not matched by"
            label = f" ({harmless(loss.label)})" if loss.label else ""
            click.echo(f"{'':19}{how} line {loss.line}{label}: {_short(loss.query, 80)}")
    _warn(reply.warnings)


def related(reply: Related) -> None:
    click.secho(_article(reply.seed), bold=True)
    click.echo(f"{reply.link.capitalize()} articles: {reply.count:,}")
    for article in reply.articles:
        click.echo(_article(article))
    if reply.added is not None:
        click.echo(f"Library: {reply.added:,} added, {reply.duplicates:,} already there.")
    _warn(reply.warnings)


def _state(status: SearchStatus) -> str:
    if status.status == "done":
        return "complete" if status.complete else "done, but INCOMPLETE"
    return "failed" if status.status == "failed" else "unfinished"


def _article(article: Article) -> str:
    mark = "[RETRACTED] " if article.retracted else ""
    return f"{article.pmid or '':>9}  {article.year or '':<4}  {mark}{harmless(article.title)}"


def _short(text: str, length: int) -> str:
    return harmless(text if len(text) <= length else text[: length - 1] + "…")


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        report(warning, "Warning")
