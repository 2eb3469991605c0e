from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, Field, StringConstraints

from picoline.projects import MAX_NAME_LENGTH, Project
from picoline.web.paging import Paged, PageQuery, page_token
from picoline.web.routing import Body, Routes
from picoline.wiring import App

routes = Routes()

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)]
Key = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
FieldText = Annotated[str, StringConstraints(max_length=4000)]
FrameworkData = Annotated[dict[Key, FieldText], Field(max_length=30)]


class NewProject(Body):
    name: Name
    framework_type: Key = "PICO"
    framework_data: FrameworkData = Field(default={})


class ProjectChanges(Body):
    """What is left out stays. `framework_data` is replaced whole."""

    name: Name | None = None
    framework_type: Key | None = None
    framework_data: FrameworkData | None = None


class ProjectView(BaseModel):
    id: str
    name: str
    framework_type: str
    framework_data: dict[str, str]
    created_at: datetime

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls.model_validate(project, from_attributes=True)


class ProjectList(Paged):
    projects: list[ProjectView]


@routes.post("/projects", status=201)
def create(app: App, user: str, body: NewProject) -> ProjectView:
    """Create a project."""
    return ProjectView.of(app.projects.create(user, body.name, body.framework_type, body.framework_data))


@routes.get("/projects")
def page(app: App, user: str, query: PageQuery) -> ProjectList:
    """List your projects, newest first."""
    listing = app.projects.page(user, after=query.after, limit=query.limit)
    return ProjectList(
        projects=[ProjectView.of(project) for project in listing.records],
        next_page_token=page_token(listing.next_after),
    )


@routes.get("/projects/{project_id}")
def read(project: Project) -> ProjectView:
    """Read a project."""
    return ProjectView.of(project)


@routes.patch("/projects/{project_id}")
def update(app: App, project: Project, body: ProjectChanges) -> ProjectView:
    """Change a project."""
    return ProjectView.of(app.projects.update(project, **body.model_dump()))


@routes.delete("/projects/{project_id}")
def delete(app: App, project: Project) -> None:
    """Delete a project and all that it owns."""
    app.projects.delete(project)
