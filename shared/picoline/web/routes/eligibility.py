from pydantic import Field

from picoline.projects import Project
from picoline.studied.patient.records import Eligibility, Patient
from picoline.web.routing import Body, Routes
from picoline.wiring import App

routes = Routes()


class EligibilityRequest(Body):
    patient: Patient
    protocol_ids: list[str] | None = Field(
        default=None, min_length=1, max_length=200, description="All of the project's, when left out"
    )


@routes.post("/projects/{project_id}/eligibility")
def check(app: App, project: Project, body: EligibilityRequest) -> Eligibility:
    """Check a patient against trials: an aid to reading evidence, not a clinical decision."""
    from picoline.studied.patient.check import check_patient

    trials, warnings = app.trials.of_project(project.id, body.protocol_ids)
    if not trials:
        warnings.append("The project has no extracted protocol to check against.")
    return check_patient(body.patient, trials, app.vocabulary, warnings)
