import click

from picoline.cli.common import harmless, json_option, project_option, report, to_json
from picoline.core.ports.articles import Article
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
    for number, article in enumerate(found.articles, 1):
        mark = click.style("[RETRACTED] ", fg="red", bold=True) if article.retracted else ""
        click.echo(f"{number}. {mark}{harmless(article.title)}")
        if source := _source(article):
            click.secho(f"   {harmless(source)}", dim=True)
    click.echo(f"{found.count:,} found, {len(found.articles):,} shown.")
    for warning in found.warnings:
        report(warning, "Warning")


def _source(article: Article) -> str:
    parts = (
        article.authors and article.authors[0] + " et al." * (len(article.authors) > 1),
        article.journal_abbreviation or article.journal,
        article.year,
        f"PMID {article.pmid}" if article.pmid else article.doi,
    )
    return " · ".join(str(part) for part in parts if part)
