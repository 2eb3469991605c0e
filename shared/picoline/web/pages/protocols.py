"""A project's protocols as they are read, and what changed between two of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from flask import Response
from pydantic import BaseModel, Field

from picoline.core.errors import ConflictError
from picoline.core.jobs.record import Job, JobStatus
from picoline.core.messages import _
from picoline.core.projects import Project
from picoline.criteria.intake.protocols import Protocol
from picoline.criteria.review.summaries import BatchSummary, summary
from picoline.studied.linking.replies import LinkedTrial
from picoline.web.cross_site import add_security_headers
from picoline.web.failures import without_locations
from picoline.web.limits import CLOUD_MESSAGE_BYTES, MEGABYTE
from picoline.web.paging import PageQuery, page_token
from picoline.web.rendering import page
from picoline.web.routing import Routes
from picoline.wiring import App

if TYPE_CHECKING:
    from picoline.studied.amendments.records import Span

routes = Routes(prefix="")

_PROTOCOLS = "/projects/{project_id}/protocols"
_CHANGES = _PROTOCOLS + "/{old_id}/changes/{new_id}"
_MOST_LISTED = 200
# The cloud's limit counts the whole request, not the file alone.
_LARGEST_DIRECT_UPLOAD = CLOUD_MESSAGE_BYTES - MEGABYTE


class ListQuery(PageQuery):
    limit: int = Field(default=20, ge=1, le=200)
    nct: str = Field(default="", max_length=40, description="The trial that was just added.")


class Pair(BaseModel):
    old: str = Field(pattern=r"^[0-9a-f-]{1,64}$")
    new: str = Field(pattern=r"^[0-9a-f-]{1,64}$")


@dataclass(frozen=True)
class _Row:
    protocol: Protocol
    status: JobStatus
    error: str | None
    batch: BatchSummary | None
    replaced_by: Protocol | None


@routes.get(_PROTOCOLS)
def listing(app: App, project: Project, query: ListQuery) -> Response:
    # Read first, so that a trial that finishes meanwhile still asks for one more refresh.
    is_linking = app.linked_trials.progress(project.id).status == "running"
    trials = _trials_to_follow(app, project, query.nct)
    found = app.protocols.page(project.id, after=query.after, limit=query.limit)
    jobs = app.protocols.current_jobs(project.id, found.records)
    rows = [_row(app, protocol, job) for protocol, job in zip(found.records, jobs, strict=True)]
    response = page(
        "protocols/list.html",
        app.settings,
        project=project,
        trials=trials,
        is_linking=is_linking,
        rows=rows,
        acronyms=app.registry_notes.acronyms(project.id, (row.batch.nct for row in rows if row.batch)),
        finished=_finished(app, project),
        query=query,
        more=page_token(found.next_after),
        largest_direct=_LARGEST_DIRECT_UPLOAD,
    )
    if app.settings.cloud:
        headers = add_security_headers(response).headers
        headers["Content-Security-Policy"] += "; connect-src 'self' https://storage.googleapis.com"
    return response


@routes.get(_PROTOCOLS + "/changes")
def pick(project: Project, query: Pair) -> Response:
    address = _CHANGES.format(project_id=project.id, old_id=query.old, new_id=query.new)
    return Response(status=303, headers={"Location": address})


@routes.get(_CHANGES)
def changes(app: App, project: Project, old_id: str, new_id: str) -> Response:
    from picoline.studied.amendments.changes import changed_in_footnote

    old, new = _read(app, project, old_id), _read(app, project, new_id)
    return page(
        "protocols/changes.html",
        app.settings,
        project=project,
        old=old,
        new=new,
        finished=list({each.id: each for each in (*_finished(app, project), old, new)}.values()),
        diff=app.amendments.diff(project.id, old.batch_id, new.batch_id),
        pieces=_pieces,
        changed_in_footnote=changed_in_footnote,
    )


@routes.post(_CHANGES, needs="reviewer")
def carry_reviews(app: App, user: str, project: Project, old_id: str, new_id: str) -> Response:
    old, new = _read(app, project, old_id), _read(app, project, new_id)
    # A protocol that was extracted again has its reviews on an earlier batch.
    head = app.reviews.reviewed_before(old) if old.id == new.id else app.reviews.last_reviewed(old)
    carried = app.amendments.carry_reviews(project.id, head.id if head else old.batch_id, new.batch_id, user)
    return page("protocols/carried.html", app.settings, project=project, new=new, carried=carried)


def _row(app: App, protocol: Protocol, job: Job) -> _Row:
    batch = None
    if job.status == "done" and (stored := app.protocols.current_batch(protocol)):
        head = app.reviews.last_reviewed(protocol)
        shown = app.recipes.as_shown(stored)
        app.remaking.ask(protocol, shown)
        batch = summary(shown, head.review if head and head.id == stored.id else None)
    later = app.protocols.get(protocol.space, protocol.replaced_by) if protocol.replaced_by else None
    return _Row(
        protocol, job.status, job.error and without_locations(job.error, app.settings.home), batch, later
    )


def _trials_to_follow(app: App, project: Project, just_added: str) -> list[LinkedTrial]:
    """Numbers that were typed and have given no criteria yet, and the latest whatever became of it."""
    listed = app.linked_trials.listed(project.id)
    trials = [app.linked_trials.get(project.id, just_added)] if just_added else []
    trials += [trial for trial in listed if trial.added_by_number and trial.status != "done"]
    for trial in trials:
        trial.error = trial.error and without_locations(trial.error, app.settings.home)
        trial.reason = trial.reason and without_locations(trial.reason, app.settings.home)
    return list({trial.nct: trial for trial in trials}.values())


def _finished(app: App, project: Project) -> list[Protocol]:
    newest = app.protocols.page(project.id, after=None, limit=_MOST_LISTED).records
    jobs = app.protocols.current_jobs(project.id, newest)
    return [protocol for protocol, job in zip(newest, jobs, strict=True) if job.status == "done"]


def _read(app: App, project: Project, protocol_id: str) -> Protocol:
    protocol = app.protocols.get(project.id, protocol_id)
    if app.protocols.current_job(protocol).status != "done":
        raise ConflictError(
            _("{name} has not been read, so it cannot be compared.", name=protocol.provenance.name)
        )
    return protocol


def _pieces(text: str, spans: "Iterable[Span]") -> list[tuple[str, bool]]:
    """The whole text in order, each piece with whether it changed."""
    pieces, done = [], 0
    for span in spans:
        if span.text:
            pieces += [(text[done : span.start], False), (span.text, True)]
            done = span.end
    return [*pieces, (text[done:], False)]
