import click

from picoline.cli.articles import show_ranked
from picoline.cli.common import json_option, project_option, report, to_json
from picoline.wiring import App


@click.command("search")
@click.argument("query")
@click.option(
    "--limit", type=click.IntRange(0, 1_000_000), default=20, show_default=True, help="The most to show."
)
@project_option
@json_option
def command(query: str, limit: int, project: str, as_json: bool) -> None:
    """Run a PubMed QUERY on the project's library, offline. The best articles come first."""
    app = App()
    found = app.library_search.search(app.projects.named(project).id, query, limit)
    if as_json:
        articles = [article.model_dump(mode="json") for article in found.articles]
        click.echo(to_json({"count": found.count, "articles": articles, "warnings": found.warnings}))
        return
    show_ranked(found.articles)
    click.echo(f"{found.count:,} found, {len(found.articles):,} shown.")
    for warning in found.warnings:
        report(warning, "Warning")
