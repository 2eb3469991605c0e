"""A project owns everything that one person does about one question."""

import uuid
from datetime import datetime
from itertools import count

from pydantic import Field

from picoline.errors import ConflictError, InputError
from picoline.ports.store import GLOBAL
from picoline.storage import Record, Records, derived_id, newest_first, now

LOCAL_USER = "local"
"""Owns the projects made on the command line."""
DEFAULT_PROJECT = "default"
MAX_NAME_LENGTH = 200


class Project(Record):
    KIND = "project"

    space: str = GLOBAL
    owner: str
    name: str
    framework_type: str = "PICO"
    framework_data: dict[str, str] = Field(default_factory=dict)
    created_at: datetime = Field(default_factory=now)

    def order(self) -> str:
        return f"{_owner_prefix(self.owner)}{newest_first(self.created_at)}/{self.id}"


class Projects:
    def __init__(self, records: Records) -> None:
        self._records = records

    def named(self, name: str, owner: str = LOCAL_USER) -> Project:
        """The owner's project of this name, created on first use."""
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"A project's name must have 1 to {MAX_NAME_LENGTH} characters.")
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


def _owner_prefix(owner: str) -> str:
    return derived_id(owner) + "/"
