"""Extracts a stale batch again, unasked, where that costs no review and no call to a model."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from picoline.core.errors import ConflictError, PicolineError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.jobs.runner import JobRunner
from picoline.core.storage import Record, Records, now
from picoline.criteria.annotating import RULES
from picoline.criteria.intake.protocols import REMAKE, Protocol
from picoline.criteria.recipes import Recipes, is_stale
from picoline.criteria.records import Batch
from picoline.criteria.review.service import Reviews

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Remaking:
    """The protocol moves to its next run only with the result, so the old batch serves until then."""

    records: Records
    queue: JobQueue
    reviews: Reviews
    recipes: Recipes
    extract: Callable[[Job], Sequence[Record]]
    has_model: bool
    runner: JobRunner | None
    """Given where no worker would take the job, so that the caller waits for it."""

    def ask(self, protocol: Protocol, shown: Batch) -> bool:
        """Whether a fresh batch is on its way, or has just come. One that failed waits for an upgrade."""
        if not self._is_due(protocol, shown):
            return False
        payload = {"protocol_id": protocol.id, "batch_id": shown.batch_id, "recipe": self.recipes.of(RULES)}
        job = self.records.get(Job, protocol.space, protocol.remake_id)
        # A worker of another version finds nothing to do. It is asked again, but not waited for.
        was_declined = job is not None and job.status == "done" and job.payload == payload
        if job is None or was_declined or job.payload != payload:
            job = job or Job(space=protocol.space, id=protocol.remake_id, task=REMAKE, payload=payload)
            job = job.moved("queued", now(), payload=payload, attempts=0, outages=0, error=None)
            with suppress(ConflictError):  # Someone else asked a moment ago.
                self.queue.commit(job)
        if self.runner and job.status != "failed":
            name = protocol.provenance.name
            log.warning("Extracting %r again, as another version of Picoline read it.", name)
            try:
                self.runner.run_now(job.ref)
            except PicolineError as error:
                log.warning("The earlier extraction of %r is kept. %s", name, error)
                return False
            return True
        return job.error is None and not was_declined

    def run(self, job: Job) -> Sequence[Record]:
        """The job. Since it was queued, a review may have begun or a model been set up."""
        protocol = self.records.get(Protocol, job.space, job.payload["protocol_id"])
        if protocol is None:
            return []
        if not self._is_due(protocol, self.reviews.extracted_batch(job.space, job.payload["batch_id"])):
            return []
        following = protocol.model_copy(update={"run": protocol.run + 1})
        extraction = following.extraction()
        return [following, extraction.moved("done", None), *self.extract(extraction)]

    def _is_due(self, protocol: Protocol, shown: Batch) -> bool:
        return (
            is_stale(shown)
            and shown.batch_id == protocol.batch_id
            and shown.extraction_model == RULES
            and not self.has_model
            and self.reviews.last_reviewed(protocol) is None
        )
