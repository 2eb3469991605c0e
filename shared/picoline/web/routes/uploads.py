"""Files that come through the upload bucket, which only a cloud deployment has."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from picoline.core.projects import Project
from picoline.web.paging import Paged, PageQuery, page_token
from picoline.web.parameters import MAX_NAME_LENGTH, display_name
from picoline.web.routing import Body, Routes
from picoline.wiring import App

routes = Routes()


class NewUpload(Body):
    file_name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
    ]


class UploadTarget(BaseModel):
    upload_id: str
    method: Literal["PUT"] = "PUT"
    url: str
    headers: dict[str, str] = Field(description="The PUT must send exactly these.")
    expires_at: datetime


class UploadStatus(BaseModel):
    upload_id: str
    status: Literal["waiting", "registered", "rejected"]
    protocol_id: str | None = None
    reason: str | None = Field(default=None, description="Why it was rejected.")


class ArrivalView(BaseModel):
    id: str
    name: str = Field(description="The object's name in the upload bucket.")
    status: Literal["registered", "rejected"]
    protocol_id: str | None
    reason: str | None
    created_at: datetime


class ArrivalList(Paged):
    arrivals: list[ArrivalView]


@routes.post("/projects/{project_id}/uploads", status=201)
def sign(app: App, project: Project, body: NewUpload) -> UploadTarget:
    """Get a signed URL for a file too large for a multipart upload."""
    upload_id, signed = app.arrivals.sign(project.id, display_name(body.file_name))
    return UploadTarget(upload_id=upload_id, **asdict(signed))


@routes.get("/projects/{project_id}/uploads/{upload_id}")
def status(app: App, project: Project, upload_id: str) -> UploadStatus:
    """Read what became of a signed upload."""
    arrival = app.arrivals.get(project.id, upload_id)
    if arrival is None:
        return UploadStatus(upload_id=upload_id, status="waiting")
    return UploadStatus(upload_id=upload_id, **dict(arrival))


@routes.get("/projects/{project_id}/arrivals")
def arrivals(app: App, project: Project, query: PageQuery) -> ArrivalList:
    """List what became of each object in the project's folder of the upload bucket, newest first."""
    listing = app.arrivals.page(project.id, after=query.after, limit=query.limit)
    return ArrivalList(
        arrivals=[ArrivalView.model_validate(arrival, from_attributes=True) for arrival in listing.records],
        next_page_token=page_token(listing.next_after),
    )
