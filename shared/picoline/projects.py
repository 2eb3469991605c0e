"""A project owns everything that one person does about one question."""

import re
import uuid
from datetime import datetime
from itertools import count

from pydantic import Field

from picoline.errors import AccessDeniedError, ConflictError, InputError, NotFoundError
from picoline.jobs import Job, JobQueue
from picoline.ports.store import GLOBAL
from picoline.storage import Listing, Record, Records, derived_id, newest_first, now

LOCAL_USER = "local"
"""Owns the projects made on the command line."""
DEFAULT_PROJECT = "default"
MAX_NAME_LENGTH = 200
PURGE = "purge"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Project(Record):
    KIND = "project"

    space: str = GLOBAL
    owner: str
    name: str
    framework_type: str = "PICO"
    framework_data: dict[str, str] = Field(default_factory=dict)
    created_at: datetime = Field(default_factory=now)
    deleted: bool = False
    """A deleted project leaves its bare id behind, so that the id is never given out again."""

    def order(self) -> str:
        return f"{_owner_prefix(self.owner)}{newest_first(self.created_at)}/{self.id}"


class Projects:
    def __init__(self, records: Records, queue: JobQueue) -> None:
        self._records = records
        self._queue = queue

    def create(self, owner: str, name: str, framework_type: str, framework_data: dict[str, str]) -> Project:
        project = Project(
            id=str(uuid.uuid4()),
            owner=owner,
            name=_checked(name),
            framework_type=framework_type,
            framework_data=framework_data,
        )
        self._records.commit(project)
        return project

    def find(self, project_id: str) -> Project | None:
        project = self._records.get(Project, GLOBAL, project_id) if _UUID.fullmatch(project_id) else None
        return project if project and not project.deleted else None

    def owned(self, project_id: str, user: str) -> Project:
        project = self.find(project_id)
        if project is None:
            raise NotFoundError("Project not found")
        if project.owner != user:
            raise AccessDeniedError("Access denied")
        return project

    def page(self, owner: str, *, after: str | None, limit: int) -> Listing[Project]:
        return self._records.page(Project, GLOBAL, prefix=_owner_prefix(owner), after=after, limit=limit)

    def update(
        self,
        project: Project,
        *,
        name: str | None = None,
        framework_type: str | None = None,
        framework_data: dict[str, str] | None = None,
    ) -> Project:
        project.name = project.name if name is None else _checked(name)
        project.framework_type = framework_type or project.framework_type
        project.framework_data = project.framework_data if framework_data is None else framework_data
        self._records.commit(project)
        return project

    def delete(self, project: Project) -> Job:
        """The project is gone at once. The returned job removes what it owned."""
        blank = {"deleted": True, "owner": "", "name": "", "framework_data": {}}
        purge = Job(
            space=GLOBAL, id=derived_id(PURGE, project.id), task=PURGE, payload={"project_id": project.id}
        )
        self._queue.commit(project.model_copy(update=blank), purge)
        return purge

    def named(self, name: str, owner: str = LOCAL_USER) -> Project:
        """The owner's project of this name, created on first use."""
        name = _checked(name)
        # Ids are derived, so two commands that start at once make one project.
        for attempt in count():
            for project in self._records.all(Project, GLOBAL, prefix=_owner_prefix(owner)):
                if project.name == name:
                    return project
            project_id = uuid.UUID(derived_id(owner, name, str(attempt)), version=4)
            project = Project(id=str(project_id), owner=owner, name=name)
            try:
                self._records.commit(project)
            except ConflictError:
                continue
            break
        return project


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(f"A project's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return name.strip()


def _owner_prefix(owner: str) -> str:
    return derived_id(owner) + "/"
