"""Protocols handed in, and how far each has come."""

import hashlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from pydantic import BaseModel, Field

from picoline.core.errors import ConflictError, InputError, NotFoundError, TooLargeError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.memory import held
from picoline.core.messages import _
from picoline.core.ports.blobs import MAX_FILE_BYTES, Blobs, Stream
from picoline.core.ports.bus import JobRef
from picoline.core.storage import Listing, Record, Records, derived_id, newest_first, now
from picoline.criteria.fallback import fell_back
from picoline.criteria.records import Batch, ProtocolUploaded

EXTRACT = "extract"
REMAKE = "remake"


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(
            _("The file is too large: the limit is {most} MB.", most=MAX_FILE_BYTES // 1024**2)
        )


class Provenance(BaseModel):
    """What is known about a file from outside it."""

    name: str
    title: str | None = None
    nct: str | None = None
    warnings: list[str] = []


@dataclass(frozen=True)
class Upload:
    content: bytes
    provenance: Provenance


def protocol_id_of(project_id: str, sha256: str) -> str:
    return derived_id(project_id, sha256)


class Removals(Record):
    """Under a protocol's id. A file that is brought again gets a name that no earlier removal deletes."""

    KIND = "protocol_removals"

    count: int = 0

    @property
    def file_name(self) -> str:
        return self._file_name(self.count)

    def add(self, protocol: "Protocol") -> list[str]:
        """Count one more, and give every name that its file has had: a backup may bring back any of them."""
        # A backup may have set the count back, too.
        own = int(protocol.file_uri.rpartition(self.id)[2].removeprefix("-") or 0)
        self.count = max(self.count, own) + 1
        return [self._file_name(count) for count in range(self.count)]

    def _file_name(self, count: int) -> str:
        return f"projects/{self.space}/protocols/{self.id}" + (f"-{count}" if count else "")


class Protocol(Record):
    KIND = "protocol"
    FORMAT = 2

    provenance: Provenance
    file_uri: str
    sha256: str
    run: int = 1
    """Counts extractions. Each has its own job and batch, and this is the current one."""
    created_at: datetime = Field(default_factory=now)
    replaced_by: str | None = None
    """Its amendment's id. It is then kept, but stands for no trial."""

    @classmethod
    def upgrade(cls, body: dict[str, Any], from_format: int) -> dict[str, Any]:
        return body | {"replaced_by": None}

    def order(self) -> str:
        return f"{newest_first(self.created_at)}/{self.id}"

    @property
    def title(self) -> str:
        return self.provenance.title or PurePosixPath(self.provenance.name).stem

    @property
    def batch_id(self) -> str:
        """A run's job and batch share this id."""
        return derived_id(EXTRACT, self.id, str(self.run))

    @property
    def job_ref(self) -> JobRef:
        return JobRef(self.space, self.batch_id)

    @property
    def remake_id(self) -> str:
        """Of the job that replaces a stale batch."""
        return derived_id(REMAKE, self.id)

    def extraction(self) -> Job:
        event = ProtocolUploaded(protocol_id=self.id, file_uri=self.file_uri, title=self.title)
        return Job(space=self.space, id=self.batch_id, task=EXTRACT, payload=event.model_dump())


class StoredBatch(Record):
    """Written once and never changed."""

    KIND = "batch"

    batch: Batch
    recipe: str
    """Identifies the code and engine that made it."""

    def order(self) -> str:
        return f"{newest_first(self.batch.created_at)}/{self.id}"


class Protocols:
    def __init__(self, records: Records, blobs: Blobs, queue: JobQueue) -> None:
        self._records = records
        self._blobs = blobs
        self._queue = queue

    def register(self, project_id: str, upload: Upload) -> Protocol:
        """Keep the file and emit ProtocolUploaded. The same bytes in the same project are one protocol."""
        check_size(len(upload.content))
        if not upload.content:
            raise InputError(_("The file is empty."))
        sha256 = hashlib.sha256(upload.content).hexdigest()
        protocol_id = protocol_id_of(project_id, sha256)
        if known := self._records.get(Protocol, project_id, protocol_id):
            return known
        name = self._records.get_or_new(Removals, project_id, protocol_id).file_name
        self._blobs.put(name, upload.content)
        protocol = Protocol(
            space=project_id,
            id=protocol_id,
            provenance=upload.provenance,
            file_uri=self._blobs.uri(name),
            sha256=sha256,
        )
        return self._start(protocol)

    def extract_again(self, protocol: Protocol, provenance: Provenance | None = None) -> Protocol:
        """Start a new run. Earlier batches stay as they are."""
        changes = {"run": protocol.run + 1, "provenance": provenance or protocol.provenance}
        return self._start(protocol.model_copy(update=changes))

    def get(self, project_id: str, protocol_id: str) -> Protocol:
        return self._records.require(Protocol, project_id, protocol_id, _("Protocol not found"))

    def page(self, project_id: str, *, after: str | None, limit: int) -> Listing[Protocol]:
        return self._records.page(Protocol, project_id, after=after, limit=limit)

    def current_jobs(self, project_id: str, protocols: Sequence[Protocol]) -> list[Job]:
        """How far each protocol has come, in one read."""
        jobs = self._records.get_many(Job, project_id, [protocol.batch_id for protocol in protocols])
        found = [job for job in jobs if job]
        if len(found) < len(protocols):
            # A protocol is committed with its job, so it was removed since it was read, or its project was.
            raise NotFoundError(_("Protocol not found"))
        return found

    def current_job(self, protocol: Protocol) -> Job:
        return self.current_jobs(protocol.space, [protocol])[0]

    def retry(self, protocol: Protocol) -> Job:
        """Queue an extraction again that failed, or whose model did. Raises ConflictError for any other."""
        if (stored := self.current_batch(protocol)) and fell_back(stored.batch):
            return self.current_job(self.extract_again(protocol))
        return self._queue.retry(self.current_job(protocol))

    def current_batch(self, protocol: Protocol) -> StoredBatch | None:
        return self._records.get(StoredBatch, protocol.space, protocol.batch_id)

    def content(self, protocol: Protocol) -> bytes:
        """For a job, of which few run at once. A request takes `held` or `stream`."""
        return self._blobs.get(protocol.file_uri)

    def held(self, protocol: Protocol) -> AbstractContextManager[bytes]:
        return held(self._blobs, protocol.file_uri)

    def stream(self, protocol: Protocol) -> Stream:
        return self._blobs.stream(protocol.file_uri)

    def _start(self, protocol: Protocol) -> Protocol:
        try:
            self._queue.commit(protocol, protocol.extraction())
        except ConflictError:
            # Someone else started this same run a moment ago.
            return self.get(protocol.space, protocol.id)
        return protocol
