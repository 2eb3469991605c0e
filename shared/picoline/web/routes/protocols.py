from datetime import datetime
from itertools import chain
from pathlib import Path

from pydantic import BaseModel, Field

from picoline.core.jobs.record import Job, JobStatus
from picoline.core.ports.blobs import Stream
from picoline.core.projects import Project
from picoline.criteria.intake.protocols import Protocol, Provenance, Upload
from picoline.criteria.records import Batch
from picoline.web.failures import without_locations
from picoline.web.paging import Paged, PageQuery, page_token
from picoline.web.routing import Body, Download, Routes, UploadedFile
from picoline.wiring import App

routes = Routes()

_PDF = "application/pdf"
_BYTES = "application/octet-stream"


class Accepted(BaseModel):
    protocol_id: str
    status: JobStatus


class ProtocolSummary(Accepted):
    error: str | None = Field(description="Why it failed; while queued, why the last attempt did.")
    file_name: str
    title: str
    created_at: datetime
    batch_id: str | None = Field(description="Null until it is done.")
    replaced_by: str | None = Field(description="The id of its amendment, which stands for the trial.")


class Replacement(Body):
    protocol_id: str = Field(pattern=r"^[A-Za-z0-9-]{1,200}$", description="The amendment's.")


class ProtocolStatus(ProtocolSummary):
    batch: Batch | None = Field(description="With the reviewers' edits applied. Null until it is done.")


class ProtocolList(Paged):
    protocols: list[ProtocolSummary]


@routes.post("/projects/{project_id}/protocols", status=202)
def upload(app: App, project: Project, file: UploadedFile) -> Accepted:
    """Upload a protocol: a PDF, a DOCX, a text file or a registry record.

    The reply comes once the file and its job are stored. The same bytes again are the same protocol.
    """
    protocol = app.protocols.register(project.id, Upload(file.content, Provenance(name=file.name)))
    return Accepted(protocol_id=protocol.id, status=app.protocols.current_job(protocol).status)


@routes.get("/projects/{project_id}/protocols")
def page(app: App, project: Project, query: PageQuery) -> ProtocolList:
    """List a project's protocols, newest first."""
    listing = app.protocols.page(project.id, after=query.after, limit=query.limit)
    pairs = zip(listing.records, app.protocols.current_jobs(project.id, listing.records), strict=True)
    return ProtocolList(
        protocols=[_summary(protocol, job, app.settings.home) for protocol, job in pairs],
        next_page_token=page_token(listing.next_after),
    )


@routes.get("/projects/{project_id}/protocols/{protocol_id}")
def status(app: App, project: Project, protocol_id: str) -> ProtocolStatus:
    """Read a protocol's status, and its batch once it is done."""
    protocol = app.protocols.get(project.id, protocol_id)
    summary = _summary(protocol, app.protocols.current_job(protocol), app.settings.home)
    batch = app.reviews.reviewed_batch(project.id, summary.batch_id) if summary.batch_id else None
    return ProtocolStatus(**dict(summary), batch=batch)


@routes.delete("/projects/{project_id}/protocols/{protocol_id}", status=204)
def remove(app: App, project: Project, protocol_id: str) -> None:
    """Remove a protocol with its file, batches and reviews. This cannot be undone."""
    app.housekeeping.remove(project.id, protocol_id)


@routes.put("/projects/{project_id}/protocols/{protocol_id}/replacement")
def replace(app: App, project: Project, protocol_id: str, body: Replacement) -> ProtocolSummary:
    """Mark a protocol as replaced by its amendment. It is kept, but is no longer a trial of its own."""
    protocol = app.housekeeping.replace(project.id, protocol_id, body.protocol_id)
    return _summary(protocol, app.protocols.current_job(protocol), app.settings.home)


@routes.delete("/projects/{project_id}/protocols/{protocol_id}/replacement", status=204)
def restore(app: App, project: Project, protocol_id: str) -> None:
    """Take back the mark that a protocol is replaced."""
    app.housekeeping.replace(project.id, protocol_id, None)


@routes.post("/projects/{project_id}/protocols/{protocol_id}/retry", status=202)
def retry(app: App, project: Project, protocol_id: str) -> Accepted:
    """Queue a protocol again that failed, or whose model did, or that another version or engine read."""
    protocol = app.protocols.get(project.id, protocol_id)
    if (stored := app.protocols.current_batch(protocol)) and app.pipeline.would_remake(stored):
        app.protocols.stream(protocol).close()  # Without its file, the batch is all that there is.
        job = app.protocols.current_job(app.protocols.extract_again(protocol))
    else:
        job = app.protocols.retry(protocol)
    return Accepted(protocol_id=protocol_id, status=job.status)


@routes.get("/projects/{project_id}/protocols/{protocol_id}/file", produces=(_PDF, _BYTES))
def original(app: App, project: Project, protocol_id: str) -> Download:
    """Download the file as it was uploaded."""
    protocol = app.protocols.get(project.id, protocol_id)
    stream = app.protocols.stream(protocol)
    start = next(stream.chunks, b"")
    content = Stream(stream.size, chain([start], stream.chunks))
    # Never the uploader's word for the type, which could make a browser run it as a page.
    return Download(content, protocol.provenance.name, _PDF if b"%PDF-" in start[:1024] else _BYTES)


def _summary(protocol: Protocol, job: Job, home: Path) -> ProtocolSummary:
    return ProtocolSummary(
        protocol_id=protocol.id,
        status=job.status,
        error=job.error and without_locations(job.error, home),
        file_name=protocol.provenance.name,
        title=protocol.title,
        created_at=protocol.created_at,
        batch_id=protocol.batch_id if job.status == "done" else None,
        replaced_by=protocol.replaced_by,
    )
