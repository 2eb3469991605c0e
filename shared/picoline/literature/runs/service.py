"""Starting full searches, following them and repeating them."""

import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from picoline.core.errors import ConflictError, NotFoundError, TooLargeError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.jobs.runner import JobRunner
from picoline.core.messages import _
from picoline.core.ports.literature import Literature
from picoline.core.storage import Records
from picoline.literature.runs.replies import MAX_HITS, AsRun, SearchPmids, SearchStatus, Tally
from picoline.literature.runs.stored import FullSearch, PmidList

_MOST_BYTES = 800_000
"""Firestore takes 1 MiB in a document, and warnings are still to come."""


@dataclass(frozen=True)
class FullSearches:
    records: Records
    queue: JobQueue
    runner: JobRunner
    pubmed: Callable[[], Literature]
    """Called only to start a search, so that reading a status loads no client."""

    def start(self, project_id: str, strategy: AsRun, *, afresh: bool = False) -> SearchStatus:
        """An unfinished search for the same query is taken up again, unless `afresh`."""
        return self._start(project_id, strategy, None, afresh)

    def rerun(self, project_id: str, search_id: str | None = None, *, afresh: bool = False) -> SearchStatus:
        """Repeat a finished search, by default the latest, word for word."""
        finished = (search for search in self.records.all(FullSearch, project_id) if search.stage == "done")
        earlier = self._get(project_id, search_id) if search_id else next(finished, None)
        if earlier is None:
            raise NotFoundError(_("This project has no finished search to re-run."))
        if earlier.stage != "done":
            raise ConflictError(_("Only a finished search can be re-run. Let this one finish, or retry it."))
        return self._start(project_id, earlier.strategy, earlier.id, afresh)

    def status(self, project_id: str, search_id: str | None = None) -> SearchStatus:
        """By default, of the latest search."""
        return self._status(self._get(project_id, search_id))

    def page(
        self, project_id: str, *, after: str | None, limit: int
    ) -> tuple[list[SearchStatus], str | None]:
        listing = self.records.page(FullSearch, project_id, after=after, limit=limit)
        return [self._status(search) for search in listing.records], listing.next_after

    def all(self, project_id: str) -> list[SearchStatus]:
        """Newest first."""
        return [self._status(search) for search in self.records.all(FullSearch, project_id)]

    def pmids(self, project_id: str, search_id: str) -> SearchPmids:
        search = self._get(project_id, search_id)
        if search.stage != "done":
            raise ConflictError(_("The search has not finished, so its lists are not whole yet."))
        return SearchPmids.model_validate(
            {
                name: PmidList.read(self.records, project_id, search.id, name).pmids
                for name in ("found", "missing", "retracted", "new", "gone", "newly_retracted")
            }
        )

    def retry(self, project_id: str, search_id: str) -> SearchStatus:
        """A failed search goes on from where it stopped. Raises ConflictError for any other."""
        search = self._get(project_id, search_id)
        self.queue.retry(self._job(search))
        return self._status(search)

    def drive(self, project_id: str, search_id: str) -> Iterator[SearchStatus]:
        """Do the jobs here, for a caller who waits, and report between them. The last report is "done"."""
        while True:
            search = self._get(project_id, search_id)
            yield self._status(search)
            if search.stage == "done":
                return
            self.runner.run_now(search.job_ref)

    def _start(self, project_id: str, strategy: AsRun, rerun_of: str | None, afresh: bool) -> SearchStatus:
        for search in () if afresh else self.records.all(FullSearch, project_id):
            if (search.strategy.query, search.rerun_of) == (strategy.query, rerun_of):
                if search.stage == "done":
                    break
                if (job := self._job(search)).status == "failed":
                    self.queue.retry(job)
                return self._status(search)
        hits = self.pubmed().search(strategy.query, limit=0)
        if hits.count > MAX_HITS:
            raise TooLargeError(
                _(
                    "PubMed counts {count:,} hits, and a full search takes at most "
                    "{most:,}. Narrow it, or run it in parts by date.",
                    count=hits.count,
                    most=MAX_HITS,
                )
            )
        search = FullSearch(
            space=project_id,
            id=uuid.uuid4().hex[:12],
            strategy=strategy,
            tally=Tally(count=hits.count),
            translation=hits.translation,
            notes=hits.warnings,
            rerun_of=rerun_of,
        )
        if len(search.model_dump_json().encode()) > _MOST_BYTES:
            raise TooLargeError(_("This strategy, written out, is too long to keep with a search."))
        self.queue.commit(search, search.job())
        return self._status(search)

    def _get(self, project_id: str, search_id: str | None) -> FullSearch:
        if search_id is None:
            latest = self.records.page(FullSearch, project_id, limit=1).records
            if not latest:
                raise NotFoundError(_("This project has no search yet."))
            return latest[0]
        search = self.records.get(FullSearch, project_id, search_id) if search_id.isalnum() else None
        if search is None:
            raise NotFoundError(_("Search not found"))
        return search

    def _job(self, search: FullSearch) -> Job:
        # A search is committed with its job, so only deleting the project parts them.
        return self.records.require(Job, *search.job_ref, _("Project not found"))

    def _status(self, search: FullSearch) -> SearchStatus:
        job = None if search.stage == "done" else self._job(search)
        tally = search.tally
        return SearchStatus(
            search_id=search.id,
            status="done" if job is None else "failed" if job.status == "failed" else "running",
            stage=search.stage,
            error=job.error if job else None,
            complete=job is None and tally.listed >= tally.count and not tally.missing,
            tally=tally,
            rerun_of=search.rerun_of,
            difference=search.difference,
            warnings=[*search.strategy.warnings, *search.notes],
            strategy=search.strategy,
            translation=search.translation,
            started_at=search.started_at,
            finished_at=search.finished_at,
        )
