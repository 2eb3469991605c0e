"""Searching a project's articles by meaning."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from picoline.errors import InputError
from picoline.jobs import Handler
from picoline.literature.meaning import EMBED
from picoline.wiring.library_search import LibrarySearchWiring

if TYPE_CHECKING:
    from picoline.literature.meaning.backlog import Backlog
    from picoline.literature.meaning.engines import Engine
    from picoline.literature.meaning.finder import Finder
    from picoline.literature.meaning.indexing import Indexer
    from picoline.ports.embeddings import Embedder, Vectors

_ON_A_LAPTOP = "To search by meaning, run `./run --with-meaning` once, or `pip install '.[meaning]'`."
_IN_THE_CLOUD = (
    "Searching by meaning needs PICOLINE_VERTEX_PROJECT or GEMINI_API_KEY, and no PICOLINE_MODEL_URL."
)


class MeaningWiring(LibrarySearchWiring):
    @cached_property
    def embedder(self) -> Embedder | None:
        from picoline.adapters import onnx_embeddings

        settings, folder = self.settings, self.settings.local_embedding_model
        if not settings.cloud and onnx_embeddings.is_installed():
            return onnx_embeddings.OnnxEmbedder(Path(folder).expanduser().absolute() if folder else None)
        if folder:
            reason = "It is for a laptop, not the cloud." if settings.cloud else _ON_A_LAPTOP
            raise InputError(f"PICOLINE_EMBEDDING_MODEL is set, but its model cannot run here. {reason}")
        # With one's own model server, no text may leave the building.
        if settings.model_url or not (settings.gemini_api_key or settings.vertex_project):
            return None
        from picoline.adapters.gemini_embeddings import GeminiEmbedder

        return GeminiEmbedder(
            settings.embedding_model_name,
            api_key=None if settings.vertex_project else settings.gemini_api_key,
            project=settings.vertex_project,
            location=settings.vertex_location,
            base_url=settings.gemini_url,
        )

    @cached_property
    def vectors(self) -> Vectors:
        if cloud := self.settings.cloud:
            from picoline.adapters.firestore_vectors import FirestoreVectors

            return FirestoreVectors(cloud.project, cloud.database)
        from picoline.adapters.sqlite_vectors import SqliteVectors

        return SqliteVectors(self.settings.home / "blobs" / "projects")

    @cached_property
    def finder(self) -> Finder:
        from picoline.literature.meaning.finder import Finder

        return Finder(self.library, self.translators, self._ranking_engine())

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {EMBED: lambda job: self._embedding_backlog().run(job)}

    def _ranking_engine(self) -> Engine:
        from picoline.literature.meaning.engines import Keywords, Meaning

        if self.embedder:
            return Meaning(self.library, self._embedding_indexer(), self._embedding_backlog())
        advice = _IN_THE_CLOUD if self.settings.cloud else _ON_A_LAPTOP
        return Keywords(self.library_search.keywords, how_to_turn_on=advice)

    def _embedding_indexer(self) -> Indexer:
        from picoline.literature.meaning.indexing import Indexer

        if not self.embedder:
            raise InputError("No embedding model is set up here.")
        return Indexer(self.library, self.embedder, self.vectors)

    def _embedding_backlog(self) -> Backlog:
        from picoline.literature.meaning.backlog import Backlog

        return Backlog(self.records, self.queue, self._embedding_indexer())
