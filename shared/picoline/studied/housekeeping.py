"""Removing a protocol, and marking one as replaced by its amendment."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePath

from pydantic import BaseModel, Field

from picoline.core.errors import ConflictError, InputError, NotFoundError, ServiceError
from picoline.core.jobs.record import FORGET_FILE, LATER_LOOKS, Job, JobStatus, announcement_id
from picoline.core.jobs.runner import JobRunner
from picoline.core.messages import _, first_few
from picoline.core.ports.blobs import Blobs
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import Record, Records, now, retry_on_conflict
from picoline.criteria.intake.page_cache import cache_folder
from picoline.criteria.intake.protocols import Protocol, Protocols, Removals, StoredBatch
from picoline.criteria.records import CriteriaExtracted
from picoline.criteria.review.service import Reviews
from picoline.criteria.review.stored import Event, Head, Part, numbered
from picoline.studied.enrolled.service import RegistryNotes
from picoline.studied.enrolled.stored import RegistryNote
from picoline.studied.linking.stored import PostedProtocol

_SHORTEST_ID = 6


class Held(BaseModel):
    protocol_id: str
    file_name: str
    nct: str | None
    acronym: str | None = None
    status: JobStatus
    reviewed: bool
    replaced_by: str | None = Field(description="The id of its amendment.")


class Holdings(BaseModel):
    protocols: list[Held]


@dataclass(frozen=True)
class Housekeeping:
    records: Records
    blobs: Blobs
    runner: JobRunner
    protocols: Protocols
    reviews: Reviews
    notes: RegistryNotes

    def holdings(self, project_id: str) -> Holdings:
        protocols = list(self.records.all(Protocol, project_id))
        held = [
            Held(
                protocol_id=each.id,
                file_name=each.provenance.name,
                nct=stored.batch.nct
                if (stored := self.protocols.current_batch(each))
                else each.provenance.nct,
                status=job.status,
                reviewed=self.reviews.last_reviewed(each) is not None,
                replaced_by=each.replaced_by,
            )
            for each, job in zip(protocols, self.protocols.current_jobs(project_id, protocols), strict=True)
        ]
        acronyms = self.notes.acronyms(project_id, (each.nct for each in held))
        return Holdings(protocols=[e.model_copy(update={"acronym": acronyms.get(e.nct or "")}) for e in held])

    def named(self, project_id: str, name: str) -> str:
        """The id of the one protocol that goes by this name. Of several, none is guessed."""
        wanted = name.strip().casefold()
        found = [
            each
            for each in self.holdings(project_id).protocols
            if (len(wanted) >= _SHORTEST_ID and each.protocol_id.startswith(wanted))
            or any(
                known and known.casefold() == wanted
                for known in (each.file_name, PurePath(each.file_name).name, each.nct, each.acronym)
            )
        ]
        if not found:
            raise NotFoundError(_("The project has no protocol called “{name}”.", name=name[:200]))
        if len(found) > 1:
            choices = first_few([f"{each.protocol_id[:8]} ({each.file_name})" for each in found])
            raise InputError(
                _(
                    "Several protocols are called “{name}”. Give one's id: {ids}.",
                    name=name[:200],
                    ids=choices,
                )
            )
        return found[0].protocol_id

    def remove_named(self, project_id: str, name: str, *, with_reviews: bool) -> None:
        """A name is easily mistaken, so reviews go only when that is asked for."""
        protocol = self.protocols.get(project_id, self.named(project_id, name))
        if not with_reviews and self.reviews.last_reviewed(protocol):
            raise InputError(
                _(
                    "{name} has reviews, which would be lost. Mark it as replaced, or confirm with --yes "
                    "(with_reviews in a tool).",
                    name=protocol.provenance.name,
                )
            )
        # No worker may be running here to try again, so the person has to know.
        if (job := self.remove(project_id, protocol.id)) and job.error:
            raise ServiceError(
                _(
                    "The protocol is removed, but its text is not yet erased. `picoline serve` will "
                    "finish that. {reason}",
                    reason=job.error,
                )
            )

    def remove(self, project_id: str, protocol_id: str) -> Job | None:
        """With its file, batches and reviews. What it replaced stands again, or passes to its successor."""
        return self.runner.run(self._remove_records(project_id, protocol_id).ref)

    @retry_on_conflict
    def replace(self, project_id: str, protocol_id: str, by: str | None) -> Protocol:
        """It is kept, but no longer stands for a trial. None takes the mark back."""
        protocol = self.protocols.get(project_id, protocol_id)
        later = list(self._from(project_id, by))
        if any(each.id == protocol_id for each in later):
            raise InputError(_("A protocol cannot be replaced by itself, or by one that it replaces."))
        if later and self.protocols.current_job(later[0]).status != "done":
            raise ConflictError(
                _("{name} has not been read, so it cannot replace another.", name=later[0].provenance.name)
            )
        protocol.replaced_by = by
        # Those too, so that a removal or an opposite mark made at the same moment is noticed.
        self.records.commit(protocol, *later)
        return protocol

    def forget_file(self, job: Job) -> Sequence[Record]:
        """The job. Cached pages stay if the file has been brought again meanwhile."""
        # A job that an earlier version queued names one file.
        for name in job.payload.get("files") or [job.payload["file"]]:
            self.blobs.delete(name)
        if self.records.get(Protocol, job.payload["project_id"], job.payload["protocol_id"]) is None:
            self.blobs.delete_folder(cache_folder(job.payload["sha256"]))
        if job.payload["is_first"]:
            self.records.erase_remains()
        return []

    def _from(self, project_id: str, protocol_id: str | None) -> Iterator[Protocol]:
        while protocol_id:
            yield (protocol := self.protocols.get(project_id, protocol_id))
            protocol_id = protocol.replaced_by

    @retry_on_conflict
    def _remove_records(self, project_id: str, protocol_id: str) -> Job:
        protocol = self.protocols.get(project_id, protocol_id)
        earlier = [e for e in self.records.all(Protocol, project_id) if e.replaced_by == protocol_id]
        for each in earlier:
            each.replaced_by = protocol.replaced_by
        owned = list(filter(None, self._owned_by(protocol)))
        removals = self.records.get_or_new(Removals, project_id, protocol_id)
        payload = {
            "project_id": project_id,
            "protocol_id": protocol_id,
            "sha256": protocol.sha256,
            "files": removals.add(protocol),
        }
        # An extraction under way saves its parsed pages as it ends, so those are looked for again.
        jobs = [
            Job(
                space=GLOBAL,
                id=uuid.uuid4().hex,
                task=FORGET_FILE,
                payload=payload | {"is_first": not wait},
                due_at=now() + wait,
            )
            for wait in (timedelta(0), *LATER_LOOKS)
        ]
        self.records.commit(*earlier, removals, *jobs, delete=[protocol, *owned])
        return jobs[0]

    def _owned_by(self, protocol: Protocol) -> Iterator[Record | None]:
        """Its jobs too: their ids follow from the file, which may be brought again."""
        records, space = self.records, protocol.space
        numbers: set[str | None] = {protocol.id}
        for run in range(1, protocol.run + 1):
            batch_id = protocol.model_copy(update={"run": run}).batch_id
            yield from records.get_many(Job, space, [batch_id, announcement_id(CriteriaExtracted, batch_id)])
            if stored := records.get(StoredBatch, space, batch_id):
                numbers.add(stored.batch.nct)
                yield stored
            if head := records.get(Head, space, batch_id):
                yield head
                yield from records.get_many(Part, space, [numbered(batch_id, n) for n in range(head.parts)])
                yield from records.all(Event, space, prefix=f"{batch_id}/")
        notes = records.get_many(RegistryNote, space, list(filter(None, numbers)))
        yield from (note for note in notes if note and note.protocol_id == protocol.id)
        yield records.get(Job, space, protocol.remake_id)
        yield records.get(PostedProtocol, space, protocol.id)
