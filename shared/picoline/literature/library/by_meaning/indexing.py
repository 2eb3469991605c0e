"""Keeps a project's vectors in step with its library, leaving a large backlog to a chain of short jobs."""

import logging
import time
from collections.abc import Iterator, Sequence
from itertools import islice

from picoline.core.errors import ConflictError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.embeddings import Embedded, Embedder, Shelf, Vectors
from picoline.core.storage import Record, Records, derived_id
from picoline.literature.library.by_meaning import EMBED
from picoline.literature.library.service import Library

log = logging.getLogger(__name__)

STEP = 50
"""Changes saved together, and so the most that an interruption loses."""

JOB_SECONDS = 60
"""Far inside a worker's time limit, and lets other jobs take their turn."""
_STEPS_WHILE_ASKED = 2


class Indexer:
    def __init__(self, library: Library, embedder: Embedder, vectors: Vectors) -> None:
        self._library = library
        self.embedder = embedder
        self.vectors = vectors

    def shelf(self, project_id: str) -> Shelf:
        return Shelf(project_id, self.embedder.fingerprint)

    def is_behind(self, shelf: Shelf) -> bool:
        return any(self._library.changes(shelf.project_id, self.vectors.cursor(shelf)))

    def steps(self, shelf: Shelf) -> Iterator[None]:
        """Yields after each saved step. The caller may stop at any, and a later call goes on from there."""
        cursor = self.vectors.cursor(shelf)
        changes = self._library.changes(shelf.project_id, cursor)
        while step := list(islice(changes, STEP)):
            made = self._embed(shelf, {change.id: change.article for change in step})
            try:
                self.vectors.save(shelf, made, after=cursor, cursor=step[-1].cursor)
                cursor = step[-1].cursor
            except ConflictError:
                log.debug("Another search is embedding this library too; going on from where it is.")
                cursor = self.vectors.cursor(shelf)
                changes = self._library.changes(shelf.project_id, cursor)
            yield

    def _embed(self, shelf: Shelf, articles: dict[str, Article | None]) -> dict[str, Embedded | None]:
        texts = {article_id: _text(article) for article_id, article in articles.items() if article}
        known = self.vectors.digests(shelf, list(texts))
        new = {key: text for key, text in texts.items() if known.get(key) != derived_id(text)}
        made: dict[str, Embedded | None] = dict.fromkeys(articles.keys() - texts.keys())
        vectors = self.embedder.documents(list(new.values()))
        for (article_id, text), vector in zip(new.items(), vectors, strict=True):
            made[article_id] = Embedded(derived_id(text), vector)
        return made


def _text(article: Article) -> str:
    """Without an abstract, the subject terms are the best account of what a paper is about."""
    terms: Sequence[str] = [*article.mesh, *article.keywords]
    # Gemini refuses an empty text, which would hold up every article behind it.
    return f"{article.title}\n{article.abstract or '; '.join(terms)}".strip() or "Untitled"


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
        chain = self._records.get_or_new(Chain, shelf.project_id, "chain")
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
                return self._records.get_or_new(Chain, job.space, "chain").extended()
        return []
