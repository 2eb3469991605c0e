import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from picoline.cli.common import harmless, json_option, project_option, report, to_json
from picoline.core.ports.embeddings import MAX_NEIGHBOURS
from picoline.literature.library.by_meaning.records import RankedArticle, Ranking
from picoline.wiring import App


@click.command("find")
@click.argument("question")
@click.option("--limit", type=int, default=20, show_default=True, help=f"At most {MAX_NEIGHBOURS:,}.")
@project_option
@json_option
def command(question: str, limit: int, project: str, as_json: bool) -> None:
    """Find the articles closest in meaning to a QUESTION in Czech, English or Hebrew."""
    app = App()
    with _progress_bar() as progress:
        wait = None if app.settings.cloud else progress
        ranking = app.finder.find(app.projects.named(project).id, question, limit, wait)
    for warning in ranking.warnings:
        report(warning, "Warning")
    if as_json:
        click.echo(to_json(ranking.model_dump(mode="json")))
    else:
        _show(ranking)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """The bar appears only when there is something to embed."""
    with ExitStack() as stack:
        bar: Any = None
        shown = 0

        def show(done: int, total: int) -> None:
            nonlocal bar, shown
            if done < total and bar is None:
                shown, label = done, f"Embedding {total - done:,} articles"
                bar = stack.enter_context(
                    click.progressbar(length=total - done, label=label, file=sys.stderr)
                )
            elif bar is not None:
                bar.update(done - shown)
                shown = done

        yield show


def _show(ranking: Ranking) -> None:
    heading = f'{len(ranking.articles)} of {ranking.count:,} for "{ranking.question}", by {ranking.engine}'
    click.secho(harmless(heading), bold=True)
    for number, article in enumerate(ranking.articles, 1):
        mark = click.style("[RETRACTED] ", fg="red", bold=True) if article.retracted else ""
        click.echo(f"{number:>3}. {mark}{harmless(article.title)}")
        if details := _details(article):
            click.secho(f"     {harmless(details)}", dim=True)


def _details(article: RankedArticle) -> str:
    parts = (
        article.authors[0] + (" et al." if article.authors[1:] else "") if article.authors else None,
        article.journal_abbreviation or article.journal,
        article.year,
        f"PMID {article.pmid}" if article.pmid else article.doi,
        None if article.similarity is None else f"similarity {article.similarity:.2f}",
    )
    return " · ".join(str(part) for part in parts if part)
