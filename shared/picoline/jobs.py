"""Work that survives crashes and repeated messages.

One Job record is the outbox entry, the duplicate filter, the lease and the status that users see.
"""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field

from picoline.errors import ConflictError, InputError, NotFoundError, PicolineError, ServiceError
from picoline.logs import current_trace, log_context
from picoline.ports.bus import Bus, JobRef
from picoline.storage import Record, Records, derived_id, now

log = logging.getLogger(__name__)

JobStatus = Literal["queued", "running", "done", "failed"]


class Job(Record):
    KIND = "job"

    task: str
    payload: dict[str, Any]
    status: JobStatus = "queued"
    attempts: int = 0
    due_at: datetime | None = Field(default_factory=now)
    """When a queued job may start, or a running job's lease ends. None once it is finished."""
    error: str | None = None
    trace: str | None = Field(default_factory=current_trace)

    def due(self) -> datetime | None:
        return self.due_at

    @property
    def ref(self) -> JobRef:
        return JobRef(self.space, self.id)


Handler = Callable[[Job], Sequence[Record]]
"""Does a job's work, and returns the records and follow-up jobs to commit together with "done"."""

ANNOUNCE = "announce"


def announcement(space: str, event: BaseModel, *, cause: str) -> Job:
    """An event for other systems, to be committed with the change that it reports."""
    name = type(event).__name__
    payload = {"event": name, "body": event.model_dump(mode="json")}
    return Job(space=space, id=derived_id(name, cause), task=ANNOUNCE, payload=payload)


@dataclass(frozen=True)
class JobPolicy:
    max_attempts: int = 5
    lease: timedelta = timedelta(minutes=10)
    first_backoff: timedelta = timedelta(seconds=10)


class JobQueue:
    """Where work is handed in."""

    def __init__(self, records: Records, bus: Bus) -> None:
        self._records = records
        self._bus = bus

    def commit(self, *records: Record) -> None:
        """Commit a change together with the jobs it causes, then wake a worker for each."""
        self._records.commit(*records)
        for job in records:
            if isinstance(job, Job) and job.status == "queued":
                try:
                    self._bus.publish(job.ref)
                except ServiceError as error:
                    log.warning(
                        "Job %s is saved but not published, so it waits for a sweep: %s", job.id, error
                    )

    def retry(self, job: Job) -> None:
        if job.status != "failed":
            raise ConflictError(f"Only a failed job can be retried, and this one is {job.status}.")
        job.status, job.attempts, job.error, job.due_at = "queued", 0, None, now()
        self.commit(job)

    def sweep(self, *, grace: timedelta = timedelta(0), limit: int = 500) -> int:
        """Publish again the jobs that have been due or stalled for longer than `grace`."""
        overdue = self._records.due(Job, until=now() - grace, limit=limit)
        for job in overdue:
            self._bus.publish(job.ref)
        return len(overdue)

    def announce(self, job: Job) -> Sequence[Record]:
        """The handler of an `announcement`."""
        self._bus.announce(job.payload["event"], json.dumps(job.payload["body"]))
        return []


class JobRunner:
    """Where work is done."""

    def __init__(
        self, records: Records, queue: JobQueue, handlers: Mapping[str, Handler], policy: JobPolicy
    ) -> None:
        self._records = records
        self._queue = queue
        self._handlers = handlers
        self._policy = policy

    def run(self, ref: JobRef) -> Job | None:
        """Act on one delivery, and return the job as it then stands (None if there is no such job).

        A job's own failure is recorded, not raised. A store outage is raised, so the message comes again.
        """
        job = self._records.get(Job, *ref)
        if job is None or job.due_at is None or job.due_at > now():
            return job
        with log_context(job_id=job.id, trace=job.trace):
            try:
                self._attempt(job)
            except ConflictError:
                log.info("Another worker has this job.")
                return self._records.get(Job, *ref)
        return job

    def run_now(self, ref: JobRef) -> None:
        """Run a job and its follow-ups for a caller who is waiting: one attempt, whose failure is raised.

        A lease is not waited for, as its holder may have been interrupted. The first to finish wins.
        """
        job = self._take_over(ref)
        if job is None:
            return
        try:
            results = self._complete(job)
        except Exception as error:
            self._record_failure(job, error, final=True)
            raise
        for follow_up in results:
            if isinstance(follow_up, Job):
                self.run(follow_up.ref)

    def _attempt(self, job: Job) -> None:
        if job.attempts >= self._policy.max_attempts:
            reason = (
                f"The worker stopped before finishing, after {job.attempts} attempts. "
                "The input may need more time or memory than a worker has."
            )
            self._record_failure(job, PicolineError(reason), final=True)
            return
        self._claim(job)
        try:
            self._complete(job)
        except Exception as error:
            log.warning("Attempt %d failed.", job.attempts, exc_info=True)
            final = isinstance(error, InputError) or job.attempts >= self._policy.max_attempts
            self._record_failure(job, error, final=final)

    def _claim(self, job: Job) -> None:
        job.status, job.attempts, job.due_at = "running", job.attempts + 1, now() + self._policy.lease
        self._records.commit(job)

    def _take_over(self, ref: JobRef) -> Job | None:
        while (job := self._records.get(Job, *ref)) is not None:
            if job.status == "done":
                return None
            try:
                self._claim(job)
            except ConflictError:
                log.debug("Job %s changed while being claimed; reading it again.", job.id)
            else:
                return job
        raise NotFoundError("The job no longer exists; its project may have been deleted.")

    def _complete(self, job: Job) -> Sequence[Record]:
        results = self._handlers[job.task](job)
        current: Job | None = job
        while current is not None and current.status != "done":
            done = current.model_copy(update={"status": "done", "due_at": None, "error": None})
            try:
                self._queue.commit(done, *results)
            except ConflictError:
                # Finished work is kept even though the lease was lost, unless the results are what clashed.
                latest = self._records.get(Job, *job.ref)
                if latest == current:
                    raise
                current = latest
            else:
                job.status, job.due_at, job.error = "done", None, None
                log.info("Job %s is done.", job.task)
                return results
        return []

    def _record_failure(self, job: Job, error: Exception, *, final: bool) -> None:
        # Only our own messages are known to be free of document text.
        known = isinstance(error, PicolineError)
        job.error = str(error) if known else f"Unexpected {type(error).__name__}; the log has the details."
        backoff = self._policy.first_backoff * 3 ** (job.attempts - 1)
        job.status, job.due_at = ("failed", None) if final else ("queued", now() + backoff)
        try:
            self._records.commit(job)
        except ConflictError:
            log.info("Another worker took the job over, so this failure is not its status.")
