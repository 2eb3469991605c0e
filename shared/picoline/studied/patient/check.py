"""A patient against trials."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from picoline.core.errors import InputError, PicolineError
from picoline.core.ports.vocabulary import Vocabulary
from picoline.criteria.records import Comparator, CriteriaType, NumericThreshold, RegistryLimits
from picoline.language.measures import measures_of
from picoline.studied.patient.deciding import Reader
from picoline.studied.patient.history import History
from picoline.studied.patient.logic import Finding, unknown
from picoline.studied.patient.nesting import Tree
from picoline.studied.patient.records import CriterionCheck, Eligibility, Patient, Status, TrialCheck
from picoline.studied.patient.values import Values
from picoline.studied.records import Trial

_STATUS: dict[bool | None, Status] = {True: "met", False: "not_met", None: "unknown"}


def check_patient(
    patient: Patient, trials: Sequence[Trial], vocabulary: Vocabulary, warnings: Sequence[str] = ()
) -> Eligibility:
    try:
        return _check(patient, trials, vocabulary, warnings)
    except PicolineError:
        raise
    except Exception as error:  # noqa: BLE001
        # A fault is logged, and its message could quote a fact. Its kind and place are enough.
        fault = RuntimeError(f"{type(error).__name__} in the patient check")
        raise fault.with_traceback(error.__traceback__) from None


def _check(
    patient: Patient, trials: Sequence[Trial], vocabulary: Vocabulary, warnings: Sequence[str]
) -> Eligibility:
    if patient == Patient():
        raise InputError("Give at least one fact about the patient.")
    values, history = Values(patient), History(patient, vocabulary)
    used: set[str] = set()
    checks = [_trial(t, Reader(patient.sex, values, history, t.abbreviations), used) for t in trials]
    facts: dict[str, str | None] = {patient.sex: None} if patient.sex else {}
    facts |= values.problems | history.problems
    return Eligibility(
        trials=checks,
        unused_facts=[
            f"{fact}: {why or 'it settled no criterion'}." for fact, why in facts.items() if fact not in used
        ],
        warnings=[*warnings, *(f"{t.name}: {warning}" for t in trials for warning in t.batch.warnings)],
    )


def _trial(trial: Trial, reader: Reader, used: set[str]) -> TrialCheck:
    tree = Tree(trial.batch.criteria, reader)
    top = {criterion.id for criterion in tree.top}
    fields = list(_registry_fields(trial.batch.registry_limits or RegistryLimits(), reader))
    rows = [_row(quote, finding, "inclusion") for quote, finding in fields]
    for criterion in trial.batch.criteria:
        row = _row(criterion.text, tree.findings[criterion.id], criterion.criteria_type)
        row.criterion_id, row.parent_id, row.page = criterion.id, criterion.parent_id, criterion.page
        row.rules_out &= criterion.id in top
        rows.append(row)
    for finding in [*tree.findings.values(), *(finding for _, finding in fields)]:
        used |= finding.facts
    counts = Counter(row.status for row in rows if row.criterion_id is None or row.criterion_id in top)
    outcome, reason = _outcome(trial, rows, counts)
    return TrialCheck(
        trial=trial.name,
        title=trial.batch.title,
        outcome=outcome,
        reason=reason,
        counts={status: counts[status] for status in _STATUS.values()},
        criteria=rows,
    )


def _row(quote: str, finding: Finding, criteria_type: CriteriaType) -> CriterionCheck:
    return CriterionCheck(
        criterion_id=None,
        criteria_type=criteria_type,
        status=_STATUS[finding.holds],
        rules_out=finding.holds is (criteria_type == "exclusion"),
        reason=finding.reason,
        quote=quote,
    )


def _outcome(
    trial: Trial, rows: Sequence[CriterionCheck], counts: Counter[Status]
) -> tuple[Literal["eligible", "ineligible", "unknown"], str]:
    if against := [row.reason for row in rows if row.rules_out]:
        return "ineligible", " ".join(dict.fromkeys(against))
    if counts["unknown"]:
        return (
            "unknown",
            f"{counts['unknown']} of {counts.total()} criteria are unknown; none rules out.",
        )
    if not trial.batch.criteria:
        return "unknown", "No criteria were found in the source."
    return "eligible", "Every inclusion that was extracted is met, and no exclusion is."


def _registry_fields(limits: RegistryLimits, reader: Reader) -> Iterator[tuple[str, Finding]]:
    ages: list[tuple[str, Comparator, str | None]] = [
        ("Minimum age", ">=", limits.minimum_age),
        ("Maximum age", "<=", limits.maximum_age),
    ]
    for name, comparator, age in ages:
        if age and age != "N/A":
            quote = f"{name}: {age}"
            number, _, unit = age.partition(" ")
            if number.isdecimal():
                limit = NumericThreshold(comparator=comparator, value=float(number), unit=unit, quote=quote)
                yield quote, reader.values.against(measures_of("age")[0], [limit])
            else:
                yield quote, unknown("The registry's field could not be read.")
    if limits.sex in ("FEMALE", "MALE"):
        yield f"Sex: {limits.sex}", reader.is_sex("female" if limits.sex == "FEMALE" else "male")
