"""Keeps a project's vectors in step with its library."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice

from picoline.core.errors import ConflictError
from picoline.core.ports.articles import Article
from picoline.core.ports.embeddings import Embedded, Embedder, Shelf, Vectors
from picoline.core.storage import derived_id
from picoline.literature.library.service import Library

log = logging.getLogger(__name__)

STEP = 50
"""Changes saved together, and so the most that an interruption loses."""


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
