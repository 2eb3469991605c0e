"""Runs jobs inside a local server, where the job records themselves are the queue."""

import logging
import threading
import time
from datetime import timedelta
from typing import Self

from picoline.core.jobs.record import Job
from picoline.core.jobs.runner import JobRunner
from picoline.core.ports.bus import JobRef
from picoline.core.storage import Records, now

log = logging.getLogger(__name__)

THREADS = 3
_POLL_SECONDS = 1.0
_STOP_SECONDS = 2.0
_LOOKAHEAD = 50
_ANY_LEASE = timedelta(days=365)
_ANY_BACKLOG = 1_000_000


class LocalWorker:
    """Works while its `with` block lasts. A job cut short by leaving it is taken over at the next start."""

    def __init__(self, records: Records, runner: JobRunner, work_waiting: threading.Event) -> None:
        self._records = records
        self._runner = runner
        self._work_waiting = work_waiting
        self._stopping = threading.Event()
        self._choosing = threading.Lock()
        self._in_hand: dict[JobRef, Job] = {}
        self._threads: list[threading.Thread] = []
        self._recovered = False

    def __enter__(self) -> Self:
        self._stopping = threading.Event()
        self._recovered = False
        self._threads = [
            threading.Thread(target=self._work, args=(self._stopping,), name="worker", daemon=True)
            for _ in range(THREADS)
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._work_waiting.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                if not self._run_one():
                    self._work_waiting.wait(_POLL_SECONDS)
            except Exception:
                log.exception("Jobs cannot be run just now. Trying again.")
                stopping.wait(_POLL_SECONDS)
        self._work_waiting.set()

    def _run_one(self) -> bool:
        with self._choosing:
            self._work_waiting.clear()
            self._recover()
            job = self._next()
            if job is None:
                return False
            self._in_hand[job.ref] = job
        self._work_waiting.set()  # there may be more, for another thread
        try:
            self._runner.run(job.ref)
        finally:
            with self._choosing:
                del self._in_hand[job.ref]
        return True

    def _recover(self) -> None:
        if not self._recovered:
            for job in self._records.due(Job, until=now() + _ANY_LEASE, limit=_ANY_BACKLOG):
                if job.status == "running":
                    self._runner.end_lease(job)
            self._recovered = True

    def _next(self) -> Job | None:
        # Suspects run one at a time, so a file that kills the server does not use up another's attempts.
        busy_with_suspect = any(map(_is_suspect, self._in_hand.values()))
        for job in self._records.due(Job, until=now(), limit=_LOOKAHEAD):
            if job.ref not in self._in_hand and not (busy_with_suspect and _is_suspect(job)):
                return job
        return None


def _is_suspect(job: Job) -> bool:
    return job.status == "running" and job.strikes > 1
