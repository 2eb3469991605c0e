"""Who was studied: the patient check. The facts come in a POST's body, and are neither stored nor logged."""

from itertools import zip_longest

from flask import Response
from pydantic import Field

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.projects import Project
from picoline.language.quantities.values import typed_number
from picoline.studied.enrolled import phrases
from picoline.studied.patient.records import Patient
from picoline.studied.reports import labels
from picoline.web.pages.studied import MOST_TRIALS, Choice, ProtocolId, in_words, picker
from picoline.web.parameters import validated
from picoline.web.rendering import page
from picoline.web.routes import eligibility as api
from picoline.web.routing import Body, Routes
from picoline.wiring import App

routes = Routes(prefix="")


class PatientForm(Body):
    trial: list[ProtocolId] = Field(min_length=1, max_length=MOST_TRIALS)
    age: str = ""
    sex: str = ""
    lab_name: list[str] = Field(default=[])
    lab_value: list[str] = Field(default=[])
    lab_unit: list[str] = Field(default=[])
    lab_uln: list[str] = Field(default=[])
    conditions: str = ""
    drugs: str = ""
    without: str = ""

    def patient(self) -> Patient:
        rows = zip_longest(self.lab_name, self.lab_value, self.lab_unit, self.lab_uln, fillvalue="")
        facts = {
            "age": _number(self.age, _("Age")),
            "sex": self.sex or None,
            "labs": [_lab(place, *row) for place, row in enumerate(rows, 1) if "".join(row).strip()],
            "conditions": _lines(self.conditions),
            "drugs": _lines(self.drugs),
            "without": _lines(self.without),
        }
        return validated(Patient, facts)


@routes.get("/projects/{project_id}/studied/patient")
def form(app: App, user: str, project: Project, query: Choice) -> Response:
    picked = picker(app, user, project, query)
    return page(
        "studied/patient.html",
        app.settings,
        project=project,
        choice=query,
        picked=picked,
        topics=query.topics,
    )


@routes.post("/projects/{project_id}/studied/patient", needs="viewer")
def check(app: App, project: Project, body: PatientForm) -> Response:
    asked = api.EligibilityRequest(patient=body.patient(), protocol_ids=body.trial)
    result, trials = api.checked(app, project, asked)
    batches = {trial.name: trial.batch for trial in trials}
    return page(
        "studied/outcomes.html",
        app.settings,
        project=project,
        result=result,
        batches=batches,
        labels=labels,
        phrases=phrases,
        worded=in_words,
    )


def _lab(place: int, name: str, value: str, unit: str, uln: str) -> dict[str, object]:
    label = _("Measurement {count}", count=place)
    if not name.strip() or not value.strip():
        raise InputError(_("{reason}: Give both its name and its value.", reason=label))
    if "%" in value and unit.strip() in ("", "%"):
        value, unit = value.strip().removesuffix("%"), "%"
    return {
        "name": name,
        "value": _number(value, label),
        "unit": unit.strip() or None,
        "uln": _number(uln, label),
    }


def _number(typed: str, label: str) -> float | None:
    try:
        return typed_number(typed.strip()) if typed.strip() else None
    except ValueError:
        raise InputError(
            _("{reason}: Write a plain number, such as 28.5, with no thousands separator.", reason=label)
        ) from None


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]
