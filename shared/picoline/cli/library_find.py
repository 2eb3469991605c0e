import click

from picoline.cli.articles import show_ranked
from picoline.cli.common import harmless, json_option, project_option, report, to_json
from picoline.cli.drawing import progress_bar
from picoline.core.ports.embeddings import MAX_NEIGHBOURS
from picoline.literature.library.by_meaning.records import Ranking
from picoline.wiring import App


@click.command("find")
@click.argument("question")
@click.option("--limit", type=int, default=20, show_default=True, help=f"At most {MAX_NEIGHBOURS:,}.")
@project_option
@json_option
def command(question: str, limit: int, project: str, as_json: bool) -> None:
    """Find the articles closest in meaning to a QUESTION in Czech, English or Hebrew."""
    app = App()
    with progress_bar() as update:
        behind = 0

        def show_progress(done: int, total: int) -> None:
            nonlocal behind
            if behind := behind or total - done:
                update(f"Embedding {behind:,} articles", done, total)

        wait = None if app.settings.cloud else show_progress
        ranking = app.finder.find(app.projects.named(project).id, question, limit, wait)
    for warning in ranking.warnings:
        report(warning, "Warning")
    if as_json:
        click.echo(to_json(ranking.model_dump(mode="json")))
    else:
        _show(ranking)


def _show(ranking: Ranking) -> None:
    heading = f'{len(ranking.articles)} of {ranking.count:,} for "{ranking.question}", by {ranking.engine}'
    click.secho(harmless(heading), bold=True)
    scores = [article.similarity for article in ranking.articles]
    show_ranked(ranking.articles, ["" if score is None else f"similarity {score:.2f}" for score in scores])
