"""Embeds a large backlog in the background, as one chain of short jobs for each project."""

import logging
import time
from collections.abc import Sequence
from itertools import islice

from picoline.core.errors import ConflictError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.messages import _
from picoline.core.ports.embeddings import Shelf
from picoline.core.storage import Record, Records, derived_id
from picoline.literature.library.by_meaning import EMBED
from picoline.literature.library.by_meaning.indexing import Indexer

log = logging.getLogger(__name__)

JOB_SECONDS = 60
"""Far inside a worker's time limit, and lets other jobs take their turn."""
_STEPS_WHILE_ASKED = 2


class Chain(Record):
    """Names a project's latest job, so that many questions start only one."""

    KIND = "embedding-chain"

    id: str = "chain"
    links: int = 0

    @property
    def job_id(self) -> str:
        return derived_id(EMBED, str(self.links))

    def extended(self) -> tuple["Chain", Job]:
        longer = self.model_copy(update={"links": self.links + 1})
        return longer, Job(space=self.space, id=longer.job_id, task=EMBED, payload={})


class Backlog:
    def __init__(self, records: Records, queue: JobQueue, indexer: Indexer) -> None:
        self._records = records
        self._queue = queue
        self._indexer = indexer

    def advance(self, shelf: Shelf) -> list[str]:
        """Embed a few articles now and leave the rest to a job. Returns warnings."""
        chain = self._chain(shelf.project_id)
        job = self._records.get(Job, chain.space, chain.job_id)
        warnings = (
            [_("Embedding in the background was interrupted: {reason}", reason=job.error)]
            if job and job.error
            else []
        )
        try:
            if job is None or job.status == "done":
                list(islice(self._indexer.steps(shelf), _STEPS_WHILE_ASKED))
                if self._indexer.is_behind(shelf):
                    self._queue.commit(*chain.extended())
            elif job.status == "failed":
                self._queue.retry(job)
        except ConflictError:
            log.debug("Another search has just started the job.")
        return warnings

    def run(self, job: Job) -> Sequence[Record]:
        deadline = time.monotonic() + JOB_SECONDS
        for _step in self._indexer.steps(self._indexer.shelf(job.space)):
            if time.monotonic() >= deadline:
                return self._chain(job.space).extended()
        return []

    def _chain(self, project_id: str) -> Chain:
        return self._records.get(Chain, project_id, "chain") or Chain(space=project_id)
