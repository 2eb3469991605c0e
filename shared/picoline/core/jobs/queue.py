"""Hands work in, and sends again the messages that may have been lost."""

import json
import logging
from collections.abc import Sequence
from datetime import timedelta

from picoline.core.errors import ConflictError, ServiceError
from picoline.core.jobs.record import Job
from picoline.core.messages import _
from picoline.core.ports.bus import Bus
from picoline.core.storage import Record, Records, now

log = logging.getLogger(__name__)

_REMINDER_STEPS = (15, 60, 120)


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
            raise ConflictError(
                _("Only a failed job can be retried, and this one is {phrase}.", phrase=job.status)
            )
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
