"""Records, jobs and projects, which every feature uses."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.jobs import ANNOUNCE, Handler, JobQueue, JobRunner
from picoline.projects import PURGE, Projects
from picoline.storage import Records
from picoline.wiring.adapters import Adapters

if TYPE_CHECKING:
    from picoline.local_worker import LocalWorker
    from picoline.purging import Purger


class Core(Adapters):
    @cached_property
    def records(self) -> Records:
        return Records(self.store)

    @cached_property
    def queue(self) -> JobQueue:
        return JobQueue(self.records, self.bus)

    @cached_property
    def runner(self) -> JobRunner:
        return JobRunner(self.records, self.queue, self.handlers(), self.job_policy)

    @cached_property
    def projects(self) -> Projects:
        return Projects(self.records, self.queue)

    @cached_property
    def purger(self) -> Purger:
        from picoline.purging import Purger

        return Purger(self.records, self.blobs, self.inbox)

    @cached_property
    def local_worker(self) -> LocalWorker:
        from picoline.local_worker import LocalWorker

        return LocalWorker(self.records, self.runner, self._work_waiting)

    def handlers(self) -> dict[str, Handler]:
        """Each feature adds the handlers of its own jobs."""
        return {PURGE: lambda job: self.purger.run(job), ANNOUNCE: self.queue.announce}
