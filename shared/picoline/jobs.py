"""Work that survives crashes and repeated messages.

One Job record is the outbox entry, the duplicate filter, the lease and the status that users see.
"""

import json
import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field

from picoline.errors import ConflictError, InputError, NotFoundError, PicolineError, ServiceError
from picoline.logs import current_trace, log_context
from picoline.ports.bus import Bus, JobRef
from picoline.ports.model import ModelCallError, ModelUnavailableError
from picoline.storage import Record, Records, derived_id, now

log = logging.getLogger(__name__)

JobStatus = Literal["queued", "running", "done", "failed"]
_CLOCK_SKEW = timedelta(seconds=5)
_BACKOFF_STEPS = (1, 3, 9, 27, 90)
_REMINDER_STEPS = (15, 60, 120)
_WRITE_TRIES = 3
_MAX_ERROR_LENGTH = 2_000


class Job(Record):
    KIND = "job"

    task: str
    payload: dict[str, Any]
    status: JobStatus = "queued"
    attempts: int = 0
    outages: int = 0
    """Attempts that ended because a service was down, which is not the job's fault."""
    claim: str | None = None
    """Names the latest attempt, so that a worker can tell its own write from a rival's."""
    due_at: datetime | None = Field(default_factory=now)
    """When a queued job may start, or a running job's lease ends. None once it is finished."""
    error: str | None = None
    trace: str | None = Field(default_factory=current_trace)
    reminders: int = 0
    remind_at: datetime | None = None
    """Set by a sweep, to keep the job out of the next sweeps' way."""

    def due(self) -> datetime | None:
        return self.remind_at or self.due_at

    def may_start(self) -> bool:
        # A new job was dated by another machine, whose clock may be ahead.
        slack = timedelta(0) if self.attempts else _CLOCK_SKEW
        return self.due_at is not None and self.due_at <= now() + slack

    def moved(self, status: JobStatus, due_at: datetime | None, **changes: object) -> "Job":
        state = {"status": status, "due_at": due_at, "reminders": 0, "remind_at": None}
        return self.model_copy(update=state | changes)

    @property
    def strikes(self) -> int:
        return self.attempts - self.outages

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
    """For crashes and bugs."""
    max_outages: int = 10
    lease: timedelta = timedelta(minutes=10)
    first_backoff: timedelta = timedelta(seconds=10)
    never_abandoned: frozenset[str] = frozenset({ANNOUNCE, "purge"})
    """Tasks that nobody watches, and so nobody would retry."""

    def backoff(self, attempts: int) -> timedelta:
        return self.first_backoff * _BACKOFF_STEPS[min(attempts, len(_BACKOFF_STEPS)) - 1]

    @property
    def grace(self) -> timedelta:
        """How long a message may be on its way before a sweep sends another."""
        return self.first_backoff * 6

    def gives_up(self, job: Job, error: Exception | None = None) -> bool:
        spent = job.strikes >= self.max_attempts or job.outages >= self.max_outages
        return job.task not in self.never_abandoned and (spent or isinstance(error, InputError))


class JobQueue:
    """Where work is handed in."""

    def __init__(self, records: Records, bus: Bus) -> None:
        self._records = records
        self._bus = bus

    def commit(self, *records: Record) -> None:
        """Commit a change together with the jobs it causes, then wake a worker for each."""
        self._records.commit(*records)
        self.wake(records)

    def wake(self, records: Sequence[Record]) -> None:
        for job in records:
            if isinstance(job, Job) and job.status == "queued":
                try:
                    self._bus.publish(job.ref)
                except ServiceError as error:
                    log.warning(
                        "Job %s is saved but not published, so it waits for a sweep: %s", job.id, error
                    )

    def retry(self, job: Job) -> Job:
        if job.status != "failed":
            raise ConflictError(f"Only a failed job can be retried, and this one is {job.status}.")
        job.status, job.due_at, job.error, job.claim = "queued", now(), None, None
        job.attempts = job.outages = 0
        self.commit(job)
        return job

    def sweep(self, *, grace: timedelta = timedelta(0), limit: int = 500) -> int:
        """Publish again the jobs that have been due or stalled for longer than `grace`.

        A lost message looks like one in a long backlog. So each reminder puts the job's next one
        further off, which bounds the duplicates and lets the following sweep reach other jobs.
        """
        published = 0
        for job in self._records.due(Job, until=now() - grace, limit=limit):
            job.remind_at = now() + grace * _REMINDER_STEPS[min(job.reminders, len(_REMINDER_STEPS) - 1)]
            job.reminders += 1
            try:
                self._records.commit(job)
            except ConflictError:
                log.debug("Job %s was just taken by a worker or another sweep.", job.id)
            else:
                self._bus.publish(job.ref)
                published += 1
        return published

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
        if job is None or not job.may_start():
            return job
        claim = secrets.token_hex(8)
        with log_context(job_id=job.id, trace=job.trace):
            job = self._change(job, lambda job: self._started(job, claim) if job.may_start() else None, claim)
            if job is None or job.claim != claim or job.status != "running":
                return job
            try:
                return self._finish(job, self._handlers[job.task](job))
            except Exception as error:
                log.warning("Attempt %d failed.", job.attempts, exc_info=True)
                return self._record_failure(job, error, final=False)

    def run_now(self, ref: JobRef) -> None:
        """Run a job and its follow-ups for a caller who is waiting: one attempt, whose failure is raised.

        A lease is not waited for, as its holder may have been interrupted. The first to finish wins.
        """
        claim = secrets.token_hex(8)
        job = self._change(
            self._records.get(Job, *ref),
            lambda job: None if job.status == "done" else self._claimed(job, claim),
            claim,
        )
        if job is None:
            raise NotFoundError("The job no longer exists; its project may have been deleted.")
        if job.status == "done":
            return
        try:
            results = self._handlers[job.task](job)
            self._finish(job, results)
        except Exception as error:
            try:
                self._record_failure(job, error, final=True)
            except ServiceError as outage:
                log.warning("The failure could not be recorded: %s", outage)
            raise
        for follow_up in results:
            if isinstance(follow_up, Job):
                self.run(follow_up.ref)

    def end_lease(self, job: Job) -> None:
        """Free a job whose worker is taken to be dead: at once, unless it seems to be what kills workers."""
        wait = self._policy.backoff(job.strikes) if job.strikes > 2 else timedelta(0)
        freed = now() + min(wait, self._policy.lease)

        def ended(latest: Job) -> Job | None:
            same_attempt = latest.status == "running" and latest.claim == job.claim
            return latest.moved("running", min(freed, latest.due_at or freed)) if same_attempt else None

        self._change(job, ended)

    def _started(self, job: Job, claim: str) -> Job:
        if job.status != "running" or not self._policy.gives_up(job):
            return self._claimed(job, claim)
        reason = (
            f"The worker stopped before finishing, after {job.attempts} attempts. "
            "The input may need more time or memory than a worker has."
        )
        log.warning(reason)
        return job.moved("failed", None, error=reason)

    def _claimed(self, job: Job, claim: str) -> Job:
        return job.moved("running", now() + self._policy.lease, attempts=job.attempts + 1, claim=claim)

    def _finish(self, job: Job, results: Sequence[Record]) -> Job | None:
        # Finished work is kept even though the lease was lost, unless a rival has finished too.
        def done(latest: Job) -> Job | None:
            return (
                None if latest.status == "done" else latest.moved("done", None, error=None, claim=job.claim)
            )

        latest = self._change(job, done, results=results)
        if latest and latest.claim == job.claim:
            log.info("Job %s is done.", job.task)
            self._queue.wake(results)
        return latest

    def _record_failure(self, job: Job, error: Exception, *, final: bool) -> Job | None:
        # Only our own messages are known to be free of document text.
        known = isinstance(error, PicolineError)
        reason = str(error) if known else f"Unexpected {type(error).__name__}; the log has the details."
        reason = reason[:_MAX_ERROR_LENGTH].encode(errors="replace").decode()

        def failed(latest: Job) -> Job | None:
            if latest.status != "running" or latest.claim != job.claim:
                return None
            due_at = now() + self._policy.backoff(latest.attempts)
            waiting = latest.moved("queued", due_at, error=reason, outages=latest.outages + _is_outage(error))
            return (
                waiting.moved("failed", None) if final or self._policy.gives_up(waiting, error) else waiting
            )

        return self._change(job, failed)

    def _change(
        self,
        job: Job | None,
        change: Callable[[Job], Job | None],
        claim: str | None = None,
        results: Sequence[Record] = (),
    ) -> Job | None:
        """Commit `change(job)` unless it is None or `claim` holds the job; return the job as it then stands.

        A commit that raised may have landed, so the job is read again and `change` decides afresh.
        """
        tries = 0
        while job and (claim is None or job.claim != claim) and (changed := change(job)):
            try:
                self._records.commit(changed, *results)
            except (ConflictError, ServiceError):
                latest = self._records.get(Job, *job.ref)
                tries += latest == job
                if tries == _WRITE_TRIES:
                    raise
                job = latest
            else:
                return changed
        return job


def _is_outage(error: Exception) -> bool:
    """A model that answers badly is up, and each further attempt is paid for."""
    return isinstance(error, ModelUnavailableError if isinstance(error, ModelCallError) else ServiceError)
