from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

import click

from picoline.cli.common import failing_to, harmless, json_option, project_option, report, to_json, warn
from picoline.cli.suggestions import read_ids, show_lesson, show_suggestions
from picoline.core.errors import ConflictError, InputError, TooLargeError
from picoline.core.files.decoding import decode_text
from picoline.core.ports.literature import Where
from picoline.core.projects import Project
from picoline.literature.runs.checks import listed_pmids, read_known
from picoline.literature.runs.known_papers import Refined
from picoline.search.builder.builder import Built
from picoline.search.builder.lines import with_rct_filter
from picoline.search.saved import SavedStrategy, read_pasted, shown
from picoline.search.syntax.render import SYNTAXES, Rendered, numbered
from picoline.wiring import App

_MOST_BYTES = 1_000_000


@contextmanager
def conflict_as_bad_input() -> Iterator[None]:
    """Exit status 1 would blame an outside service."""
    try:
        yield
    except ConflictError as error:
        raise InputError(str(error)) from error


@click.command("query")
@click.argument("question", required=False)
@click.option(
    "--field", "fields", multiple=True, metavar="KEY=TEXT", help="A field, such as P=asthma. Repeat it."
)
@click.option(
    "--framework", metavar="NAME", help="By default PICO for fields, and the best fit for a question."
)
@click.option(
    "--convert",
    type=click.Path(path_type=Path, allow_dash=True),
    metavar="FILE",
    help="A PubMed or Ovid strategy; - reads standard input.",
)
@click.option(
    "--syntax", type=click.Choice(SYNTAXES, case_sensitive=False), default="pubmed", show_default=True
)
@click.option("--rct", is_flag=True, help="Add Cochrane's filter for randomised trials.")
@click.option("--accept", multiple=True, metavar="N,N", help="Take these suggestions, by their numbers.")
@click.option(
    "--known",
    multiple=True,
    metavar="PMID,PMID",
    help="Relevant papers: learn their terms, and find them all.",
)
@click.option(
    "--count", type=click.Choice(get_args(Where)), help="Count the hits that each suggestion would add there."
)
@click.option("--save", is_flag=True, help="Keep the result as the project's strategy.")
@click.option("--revision", type=int, help="With --save: the revision whose edits may be replaced.")
@project_option
@json_option
@conflict_as_bad_input()
def command(
    question: str | None,
    fields: tuple[str, ...],
    framework: str | None,
    convert: Path | None,
    syntax: str,
    rct: bool,
    accept: tuple[str, ...],
    known: tuple[str, ...],
    count: Where | None,
    save: bool,
    revision: int | None,
    project: str,
    as_json: bool,
) -> None:
    """Build a search strategy from a QUESTION or its fields, or convert one.

    With none of these it shows the project's saved strategy, or builds one from the project's fields.
    With --save alone it builds afresh from those fields.
    """
    sources = sum((question is not None, bool(fields), convert is not None))
    if sources > 1:
        raise InputError("Give only one of a question, --field and --convert.")
    if framework and question is None and not fields:
        raise InputError("--framework goes with a question or --field.")
    if revision is not None and not save:
        raise InputError("--revision goes with --save.")
    app, ids = App(), read_ids(accept)
    saved = (
        None if sources or (save and not (ids or known)) else app.strategies.find(app.projects.named(project))
    )
    if convert:
        built = read_pasted(read_strategy(convert), app.vocabulary)
    elif question is not None:
        built = app.strategy_builder.from_question(question, framework)
    elif fields:
        built = app.strategy_builder.build(framework or "PICO", _by_key(fields))
    else:
        named = app.projects.named(project)
        built = saved.built(named) if saved else app.strategies.draft(named)
    built = replace(built, strategy=with_rct_filter(built.strategy)) if rct else built
    refined = _refined(app, project, built.accepting(ids), known, count)
    rendered = shown(refined.built.strategy, refined.warnings, syntax)
    if save:
        _save(
            app,
            app.projects.named(project),
            refined.built,
            saved,
            revision,
            edited=bool(sources or ids or known),
        )
    _print(rendered, refined, syntax, as_json)


def _refined(app: App, project: str, built: Built, known: tuple[str, ...], count: Where | None) -> Refined:
    if not known and not count:
        return Refined(built, built.offered())
    pmids = read_known(listed_pmids(" ".join(known))) if known else []
    return app.known_papers.refine(app.projects.named(project).id, built, pmids, count)


def _save(
    app: App,
    project: Project,
    built: Built,
    read: SavedStrategy | None,
    revision: int | None,
    *,
    edited: bool,
) -> None:
    """Widening the strategy that was `read` is an edit of it, and replaces no one's work."""
    if read:
        saved = app.strategies.widen(project, built, revision=read.revision if revision is None else revision)
    else:
        saved = app.strategies.keep(project, built, edited=edited, revision=revision)
    click.echo(f"Saved as revision {saved.revision} in project {harmless(project.name)}.", err=True)


def _by_key(pairs: tuple[str, ...]) -> dict[str, str]:
    """A key given twice has both texts, as alternatives."""
    fields: dict[str, list[str]] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--field takes KEY=TEXT, such as P=asthma, not {pair[:40]!r}.")
        fields.setdefault(key.strip(), []).append(text)
    return {key: "; ".join(texts) for key, texts in fields.items()}


def _print(rendered: Rendered, refined: Refined, syntax: str, as_json: bool) -> None:
    if as_json:
        offered = {"suggestions": [each.model_dump() for each in refined.suggestions]}
        known = {"known": refined.lesson.model_dump()} if refined.lesson else {}
        click.echo(to_json(asdict(rendered) | offered | known))
        return
    # Labels and warnings go to standard error, so that what is redirected can be converted again.
    for line in rendered.lines:
        if line["label"]:
            click.secho(harmless(line["label"]), dim=True, err=True)
        click.echo(harmless(numbered(line, syntax)))
    warn(rendered.warnings)
    show_suggestions(refined.suggestions)
    if refined.lesson:
        show_lesson(refined.lesson)


def read_strategy(path: Path) -> str:
    with failing_to("read", path), click.open_file(path, "rb") as file:
        content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise TooLargeError(f"{path} is over 1 MB, which is too long for a strategy.")
    decoded = decode_text(content)
    for warning in decoded.warnings:
        report(f"{path}: {warning}", "Warning")
    return decoded.text
