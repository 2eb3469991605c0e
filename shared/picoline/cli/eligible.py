from collections.abc import Iterator, Sequence

import click
from pydantic import ValidationError

from picoline.cli.common import harmless, json_option, project_option, report, to_json
from picoline.cli.many_sources import gather_trials
from picoline.core.errors import InputError
from picoline.studied.patient.records import CriterionCheck, Eligibility, Patient, Sex
from picoline.studied.patient.typed_labs import parse_lab
from picoline.wiring import App

_MEANING = "An exclusion is met when the patient has what it excludes. Unknown is never counted as met."


@click.command("eligible")
@click.argument("names", metavar="[SOURCE]...", nargs=-1)
@click.option("--age", type=float, metavar="YEARS", help="Age in years.")
@click.option("--sex", type=click.Choice(["female", "male"], case_sensitive=False))
@click.option("--lab", "labs", multiple=True, help='"eGFR=28 mL/min/1.73m2" or "ALT=90 U/L (ULN 40)".')
@click.option("--condition", "conditions", multiple=True, help='A present condition, or "history of …".')
@click.option("--drug", "drugs", multiple=True, help="A drug taken now.")
@click.option("--without", multiple=True, help='A condition or drug absent now, or "history of …".')
@json_option
@project_option
def command(
    names: Sequence[str],
    age: float | None,
    sex: Sex | None,
    labs: Sequence[str],
    conditions: Sequence[str],
    drugs: Sequence[str],
    without: Sequence[str],
    as_json: bool,
    project: str,
) -> None:
    """Would this patient have been eligible? An aid to reading evidence, not a clinical decision.

    SOURCE is anything that `extract` reads. Without one, the project's protocols are used.
    Repeat an option for each fact. The facts are neither stored nor logged.
    """
    from picoline.studied.patient.check import check_patient

    try:
        patient = Patient(
            age=age,
            sex=sex,
            labs=[parse_lab(lab) for lab in labs],
            conditions=list(conditions),
            drugs=list(drugs),
            without=list(without),
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][0]}: {problem['msg']}.") from None
    app = App()
    # Bad facts are refused before any source is read.
    check_patient(patient, [], app.clinical)
    trials, warnings, failures = gather_trials(app, app.projects.named(project).id, names)
    for failure in failures:
        report(f"{failure.source}: {failure.error}")
        warnings.append(f"{failure.source} is left out: {failure.error}")
    if trials:
        result = check_patient(patient, trials, app.clinical, warnings)
        click.echo(to_json(result.model_dump(mode="json")) if as_json else "\n".join(_lines(result)))
    raise SystemExit(min((failure.status for failure in failures), default=0))


def _lines(result: Eligibility) -> Iterator[str]:
    yield from (result.notice, _MEANING)
    for trial in result.trials:
        yield "\n" + click.style(harmless(f"{trial.trial}: {trial.outcome}"), bold=True)
        yield harmless(trial.reason)
        depths: dict[str | None, int] = {}
        for row in trial.criteria:
            depth = depths[row.parent_id] + 1 if row.parent_id and row.parent_id in depths else 1
            depths[row.criterion_id] = depth
            yield from _criterion(row, "  " * depth)
    for heading, notes in (("Facts not used", result.unused_facts), ("Warnings", result.warnings)):
        if notes:
            yield f"\n{heading}:"
            yield from (f"  {harmless(note)}" for note in notes)


def _criterion(row: CriterionCheck, indent: str) -> Iterator[str]:
    status = row.status.replace("_", " ") + (", RULES OUT" if row.rules_out else "")
    page = f" (p. {row.page})" if row.page else ""
    yield f"{indent}[{row.criteria_type} {status}] {harmless(row.quote)}{page}"
    yield f"{indent}    {harmless(row.reason)}"
