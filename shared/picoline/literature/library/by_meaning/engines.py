"""The two ways to rank a library against an English question."""

from collections.abc import Callable, Sequence
from typing import Protocol

from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.embeddings import Shelf
from picoline.literature.library.by_meaning.backlog import Backlog
from picoline.literature.library.by_meaning.indexing import Indexer
from picoline.literature.library.by_meaning.records import RankedArticle, Ranking
from picoline.literature.library.service import Library

Progress = Callable[[int, int], None]
"""Is told how many articles have a vector, and how many there are."""


class Engine(Protocol):
    def rank(self, project_id: str, question: str, limit: int, wait: Progress | None) -> Ranking: ...


class Meaning:
    def __init__(self, library: Library, indexer: Indexer, backlog: Backlog) -> None:
        self._library = library
        self._indexer = indexer
        self._backlog = backlog

    def rank(self, project_id: str, question: str, limit: int, wait: Progress | None) -> Ranking:
        embedder, vectors = self._indexer.embedder, self._indexer.vectors
        ranking = Ranking(count=0, articles=[], engine=embedder.name, question=question)
        if not (total := self._library.count(project_id)):
            return ranking
        wanted = embedder.question(question)
        shelf = self._indexer.shelf(project_id)
        if wait:
            self._catch_up(shelf, total, wait)
        else:
            ranking.warnings += self._backlog.advance(shelf)
        ranking.count = min(vectors.count(shelf), total)
        ranking.pending = total - ranking.count
        if ranking.pending:
            ranking.warnings.append(
                _(
                    "{pending:,} of {total:,} articles are not embedded yet, so they "
                    "were not searched. Ask again in a few minutes.",
                    pending=ranking.pending,
                    total=total,
                )
            )
        elif self._indexer.is_behind(shelf):
            ranking.warnings.append(
                _("The library's latest changes are not embedded yet. Ask again shortly.")
            )
        neighbours = vectors.nearest(shelf, wanted, limit)
        articles = self._library.get_many(project_id, [neighbour.id for neighbour in neighbours])
        ranking.articles = [
            RankedArticle(**dict(article), similarity=round(neighbour.similarity, 4))
            for neighbour, article in zip(neighbours, articles, strict=True)
            if article
        ]
        return ranking

    def _catch_up(self, shelf: Shelf, total: int, progress: Progress) -> None:
        if self._indexer.is_behind(shelf):
            progress(self._indexer.vectors.count(shelf), total)
        for _step in self._indexer.steps(shelf):
            progress(self._indexer.vectors.count(shelf), total)


class _Found(Protocol):
    @property
    def count(self) -> int: ...

    @property
    def articles(self) -> Sequence[Article]: ...

    @property
    def warnings(self) -> Sequence[str]: ...


class Keywords:
    def __init__(self, search: Callable[[str, str, int], _Found], *, how_to_turn_on: str) -> None:
        self._search = search
        self._notice = _("Ranked by keywords, not by meaning. {reason}", reason=how_to_turn_on)

    def rank(self, project_id: str, question: str, limit: int, wait: Progress | None) -> Ranking:
        found = self._search(project_id, question, limit)
        return Ranking(
            count=found.count,
            articles=[RankedArticle(**dict(article)) for article in found.articles],
            engine="keywords",
            question=question,
            warnings=[self._notice, *found.warnings],
        )
