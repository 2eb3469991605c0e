"""A project owns everything that is done about one question."""

import re
import uuid
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from typing import Any

from pydantic import BaseModel, Field

from picoline.core.errors import ConflictError, InputError, NotFoundError
from picoline.core.frameworks import Framework, FrameworkField, framework_named
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.messages import _
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import Listing, Record, Records, derived_id, newest_first, now

LOCAL_USER = "local"
"""Owns the projects made on the command line."""
DEFAULT_PROJECT = "default"
MAX_NAME_LENGTH = 200
PURGE = "purge"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

# Roles that play the same part in different kinds of question.
_KINDRED_ROLES = (
    {"intervention", "exposure", "factor", "index_test", "phenomenon", "concept", "service"},
    {"comparison", "reference_test"},
    {"setting", "context"},
)


class Entry(BaseModel):
    """All that is known of one field. The text is empty for one that was cleared by hand."""

    text: str
    original: str | None = None
    by_hand: bool = False
    untranslated: list[str] = Field(default_factory=list)
    """Words of the original that are not in the English text."""
    by_model: bool = False
    """The text is a model's wording of the original."""
    guessed: list[str] = Field(default_factory=list)
    """Words of the text that may belong in another field."""


class Move(BaseModel):
    text: str
    source: FrameworkField
    target: FrameworkField | None
    """None when the text was set aside."""


class Project(Record):
    KIND = "project"
    FORMAT = 3

    space: str = GLOBAL
    owner: str
    name: str
    framework_type: str = "PICO"
    framework_data: dict[str, str] = Field(default_factory=dict)
    original_fields: dict[str, str] = Field(default_factory=dict)
    """The user's own words for each field that is a translation or a paraphrase."""
    untranslated: dict[str, list[str]] = Field(default_factory=dict)
    """For each field that is only partly translated, the user's words that its English lacks."""
    guessed: dict[str, list[str]] = Field(default_factory=dict)
    """For each field, the words that the chat put there on a guess which the user has not yet settled."""
    by_hand: list[str] = Field(default_factory=list)
    by_model: list[str] = Field(default_factory=list)
    set_aside: dict[str, Entry] = Field(default_factory=dict)
    """By role: what an earlier framework held and this one has no field for."""
    created_at: datetime = Field(default_factory=now)
    deleted: bool = False
    """A deleted project leaves its bare id behind, so that the id is never given out again."""

    @classmethod
    def upgrade(cls, body: dict[str, Any], from_format: int) -> dict[str, Any]:
        """Format 2 did not note untranslated words, guesses, or a model's wording."""
        return body if from_format == 2 else super().upgrade(body, from_format)

    def order(self) -> str:
        return place_in_list(self, self.owner)

    @property
    def framework(self) -> Framework:
        return framework_named(self.framework_type)

    def entries(self) -> dict[str, Entry]:
        return {
            key: Entry(
                text=self.framework_data.get(key, ""),
                original=self.original_fields.get(key),
                by_hand=key in self.by_hand,
                untranslated=self.untranslated.get(key, []),
                by_model=key in self.by_model,
                guessed=self.guessed.get(key, []),
            )
            for key in (*self.framework_data, *self.by_hand, *self.untranslated)
        }

    def set_entries(self, entries: Mapping[str, Entry]) -> None:
        ordered = {key: entries[key] for key in self.framework.keys if key in entries}
        self.framework_data = {key: entry.text for key, entry in ordered.items() if entry.text}
        self.original_fields = {key: entry.original for key, entry in ordered.items() if entry.original}
        self.by_hand = [key for key, entry in ordered.items() if entry.by_hand]
        self.untranslated = {key: entry.untranslated for key, entry in ordered.items() if entry.untranslated}
        self.by_model = [key for key, entry in ordered.items() if entry.by_model]
        self.guessed = {key: entry.guessed for key, entry in ordered.items() if entry.guessed}

    def edit_by_hand(self, edits: Mapping[str, Entry]) -> None:
        """A field sent back as it was is no edit."""
        entries = self.entries()
        for key, entry in edits.items():
            if entry.text != self.framework_data.get(key, ""):
                entries[key] = entry.model_copy(update={"by_hand": True})
        self.set_entries(entries)

    def switch_framework(self, name: str) -> list[Move]:
        """Fields follow their role. Returns those that took a kindred role or were set aside."""
        old, new, entries = self.framework, framework_named(name), self.entries()
        if new == old:
            return []
        leaving = {field.role: field for field in old.fields if field.key in entries}
        waiting = self.set_aside | {role: entries[field.key] for role, field in leaving.items()}
        placed = {field.key: waiting.pop(field.role) for field in new.fields if field.role in waiting}
        moves = []
        for role, source in leaving.items():
            if role in waiting and (text := waiting[role].text):
                kin = next((roles for roles in _KINDRED_ROLES if role in roles), set())
                target = next((f for f in new.fields if f.role in kin and f.key not in placed), None)
                if target:
                    placed[target.key] = waiting.pop(role)
                moves.append(Move(text=text, source=source, target=target))
        self.framework_type = new.name
        self.set_aside = {role: entry for role, entry in waiting.items() if entry.text}
        self.set_entries(placed)
        return moves


class Projects:
    def __init__(self, records: Records, queue: JobQueue) -> None:
        self._records = records
        self._queue = queue

    def create(self, owner: str, name: str, framework_type: str, fields: Mapping[str, Entry]) -> Project:
        framework = framework_named(framework_type)
        project = Project(
            id=str(uuid.uuid4()), owner=owner, name=_checked(name), framework_type=framework.name
        )
        project.edit_by_hand(fields)
        self._records.commit(project)
        return project

    def find(self, project_id: str) -> Project | None:
        project = self._records.get(Project, GLOBAL, project_id) if _UUID.fullmatch(project_id) else None
        return project if project and not project.deleted else None

    def get(self, project_id: str) -> Project:
        project = self.find(project_id)
        if project is None:
            raise NotFoundError(_("Project not found"))
        return project

    def page(self, owner: str, *, after: str | None, limit: int) -> Listing[Project]:
        return self._records.page(Project, GLOBAL, prefix=listed_for(owner), after=after, limit=limit)

    def last_deleted(self) -> Project | None:
        return next(iter(self.page("", after=None, limit=1).records), None)

    def update(
        self,
        project: Project,
        *,
        name: str | None = None,
        framework_type: str | None = None,
        edits: Mapping[str, Entry] | None = None,
    ) -> Project:
        project.name = project.name if name is None else _checked(name)
        project.switch_framework(framework_type or project.framework_type)
        project.edit_by_hand(edits or {})
        self._records.commit(project)
        return project

    def delete(self, project: Project) -> Job:
        """The project is gone at once. The returned job removes what it owned."""
        blank = Project(id=project.id, owner="", name="", deleted=True)
        # With the moment, since a restored backup brings a project back and leaves its earlier purge.
        purge_id = derived_id(PURGE, project.id, blank.created_at.isoformat())
        purge = Job(space=GLOBAL, id=purge_id, task=PURGE, payload={"project_id": project.id})
        self._queue.commit(project.model_copy(update=dict(blank)), purge)
        return purge

    def existing(self, name: str) -> Project:
        """For reading, where a mistyped name must not make a project. The default one is always there."""
        if name == DEFAULT_PROJECT:
            return self.named(name)
        if project := self.called(_checked(name), LOCAL_USER):
            return project
        raise NotFoundError(_("There is no project named “{name}”.", name=name))

    def named(self, name: str, owner: str = LOCAL_USER) -> Project:
        """The owner's project of this name, created on first use."""
        name = _checked(name)
        # Ids are derived, so two commands that start at once make one project.
        for attempt in count():
            if held := self.called(name, owner):
                return held
            project_id = uuid.UUID(derived_id(owner, name, str(attempt)), version=4)
            project = Project(id=str(project_id), owner=owner, name=name)
            try:
                self._records.commit(project)
            except ConflictError:
                continue
            break
        return project

    def called(self, name: str, owner: str = LOCAL_USER) -> Project | None:
        owned = self._records.all(Project, GLOBAL, prefix=listed_for(owner))
        return next((project for project in owned if project.name == name), None)


def is_deleted(records: Records, project_id: str) -> bool:
    project = records.get(Project, GLOBAL, project_id)
    return project is not None and project.deleted


def require_project(records: Records, project_id: str) -> None:
    if is_deleted(records, project_id):
        raise NotFoundError(_("Project not found"))


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(_("A project's name must have 1 to {most} characters.", most=MAX_NAME_LENGTH))
    return name.strip()


def listed_for(user: str) -> str:
    return derived_id(user) + "/"


def place_in_list(project: Project, user: str) -> str:
    return f"{listed_for(user)}{newest_first(project.created_at)}/{project.id}"
