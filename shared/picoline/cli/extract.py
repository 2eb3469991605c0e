import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from picoline.cli.common import json_option, project_option, report, to_json, write_file
from picoline.cli.drawing import terminal_width
from picoline.cli.many_sources import Failure, expand, extract_all, is_folder
from picoline.core.errors import InputError
from picoline.criteria.records import Batch
from picoline.wiring import App
from picoline.wiring.local_sources import Source

_FORMATS = ("text", "json", "csv", "xlsx", "pdf", "fhir", "usdm")


@click.command("extract")
@click.argument("names", metavar="SOURCE...", nargs=-1, required=True)
@json_option
@click.option(
    "--format",
    "chosen",
    type=click.Choice(_FORMATS),
    help="pdf is the protocol with each criterion highlighted; fhir (R5) and usdm (v4) are JSON. "
    "Default: by --output's ending, else text.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to this file.")
@click.option("--again", is_flag=True, help="Extract anew even if the project has a result for these bytes.")
@project_option
def command(
    names: Sequence[str], as_json: bool, chosen: str | None, output: Path | None, again: bool, project: str
) -> None:
    """Extract inclusion and exclusion criteria.

    SOURCE is a PDF, a text file, a ClinicalTrials.gov JSON record, a folder of those, an NCT number,
    a gs:// or local:// address, or - for text on standard input.
    """
    sources = expand(names)
    many = len(names) > 1 or is_folder(names[0])
    form = _format(chosen, output, as_json)
    _check_output(form, output, many, sources)
    app = App()
    project_id = app.projects.named(project).id
    results = extract_all(app, project_id, sources, again=again)
    if as_json or form in ("json", "fhir", "usdm"):  # Only these print the logic, which takes MeSH to read.
        results = [app.meanings.of_batch(project_id, r) if isinstance(r, Batch) else r for r in results]
    batches = [result for result in results if isinstance(result, Batch)]
    failures = [result for result in results if isinstance(result, Failure)]

    if batches or (many and form == "json"):
        content = _render(app, project_id, form, results, many, colour=output is None)
        if output:
            write_file(output, content if isinstance(content, bytes) else content.encode() + b"\n")
        else:
            click.echo(content, nl=isinstance(content, str))
    if as_json and output and (batches or many):
        click.echo(_json(results, many))
    if form in ("csv", "pdf"):
        _report_warnings(batches)
    for failure in failures:
        report(f"{failure.source}: {failure.error}")
    if many:
        click.echo(f"{len(batches)} of {len(results)} extracted.", err=True)
    raise SystemExit(min((failure.status for failure in failures), default=0))


def _format(chosen: str | None, output: Path | None, as_json: bool) -> str:
    if as_json and not output and chosen not in (None, "json"):
        raise InputError(f"--json and --format {chosen} both want standard output. Add --output FILE.")
    ending = output.suffix.lower().lstrip(".") if output else None
    if chosen or ending in _FORMATS:
        return chosen or str(ending)
    if output and ending != "txt" and not as_json:
        raise InputError(
            f"Cannot tell a format from {output.name}. End it in .txt, .json, .csv, .xlsx or .pdf."
        )
    return "json" if as_json else "text"


def _check_output(form: str, output: Path | None, many: bool, sources: Sequence[Source]) -> None:
    if form in ("xlsx", "pdf") and not output and sys.stdout.isatty():
        raise InputError(f"The {form} format is not text. Add --output FILE.")
    if form == "pdf" and many:
        raise InputError("A highlighted PDF is made from one source at a time.")
    if form in ("fhir", "usdm") and many:
        raise InputError(f"A {form.upper()} file holds one study. Give one source at a time.")
    if output and os.path.realpath(output) in map(
        os.path.realpath, (s for s in sources if isinstance(s, str))
    ):
        raise InputError(f"{output} is also a source, and would be overwritten. Choose another name.")


def _render(
    app: App, project_id: str, form: str, results: Sequence[Batch | Failure], many: bool, colour: bool
) -> str | bytes:
    batches = [result for result in results if isinstance(result, Batch)]
    match form:
        case "json":
            return _json(results, many)
        case "csv" | "xlsx":
            from picoline.criteria.exports import to_csv, to_xlsx

            return to_csv(batches) if form == "csv" else to_xlsx(batches)
        case "pdf":
            return app.criteria.highlighted_pdf(project_id, batches[0])
        case "fhir" | "usdm":
            from picoline.criteria.standards import to_standard

            return to_standard(batches[0], form)
    from picoline.cli.tree import render_batch

    trees = "\n\n".join(render_batch(batch, terminal_width()) for batch in batches)
    return trees if colour else click.unstyle(trees)


def _json(results: Sequence[Batch | Failure], many: bool) -> str:
    documents = [
        result.model_dump(mode="json")
        if isinstance(result, Batch)
        else {"source": result.source, "error": result.error}
        for result in results
    ]
    return to_json(documents if many else documents[0])


def _report_warnings(batches: Sequence[Batch]) -> None:
    """For formats that have no place for a batch's warnings."""
    for batch in batches:
        for warning in batch.warnings:
            report(f"{batch.source}: {warning}", level="Warning")
