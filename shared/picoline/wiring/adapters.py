"""Which adapter stands behind each port."""

from __future__ import annotations

import threading
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from picoline.criteria.protocols import MAX_FILE_BYTES
from picoline.jobs import JobPolicy
from picoline.settings import Settings

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from picoline.adapters.local_tokens import LocalTokens
    from picoline.adapters.mesh import MeshIndex
    from picoline.ports.blobs import Blobs
    from picoline.ports.bus import Bus
    from picoline.ports.identity import Identity
    from picoline.ports.inbox import Inbox
    from picoline.ports.model import Model
    from picoline.ports.pages import PdfReader
    from picoline.ports.store import Store
    from picoline.ports.vocabulary import Vocabulary


class Adapters:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.from_environment()
        self._work_waiting = threading.Event()
        self.job_policy = JobPolicy(
            lease=timedelta(seconds=self.settings.job_lease_seconds),
            first_backoff=timedelta(seconds=self.settings.job_backoff_seconds),
        )

    @cached_property
    def store(self) -> Store:
        if cloud := self.settings.cloud:
            from picoline.adapters.firestore import FirestoreStore

            return FirestoreStore(cloud.project, cloud.database)
        from picoline.adapters.sqlite import SqliteStore

        return SqliteStore(self.settings.home / "picoline.db")

    @cached_property
    def blobs(self) -> Blobs:
        if cloud := self.settings.cloud:
            from picoline.adapters.gcs import GcsBlobs

            return GcsBlobs(cloud.project, cloud.data_bucket)
        from picoline.adapters.files import FolderBlobs

        return FolderBlobs(self.settings.home / "blobs")

    @cached_property
    def bus(self) -> Bus:
        if cloud := self.settings.cloud:
            from picoline.adapters.pubsub import PubSubBus

            return PubSubBus(cloud.project, cloud.jobs_topic, cloud.events_topic)
        from picoline.adapters.local_bus import LocalBus

        return LocalBus(self._work_waiting)

    @cached_property
    def inbox(self) -> Inbox | None:
        if cloud := self.settings.cloud:
            from picoline.adapters.gcs import GcsInbox

            return GcsInbox(cloud.project, cloud.upload_bucket, signer_email=cloud.signer_email)
        return None

    @cached_property
    def local_tokens(self) -> LocalTokens:
        from picoline.adapters.local_tokens import LocalTokens

        return LocalTokens(self.settings.home)

    @cached_property
    def google_identity(self) -> Identity:
        from picoline.adapters.google_identity import GoogleIdentity

        return GoogleIdentity(self.settings.access)

    @cached_property
    def pdf(self) -> PdfReader:
        from picoline.adapters.pdf import PyMuPdfReader

        return PyMuPdfReader()

    @cached_property
    def model(self) -> Model | None:
        settings = self.settings
        # One's own server, then one's own cloud project: a stray key must not send a protocol elsewhere.
        if settings.model_url:
            from picoline.adapters.openai_compatible import OpenAiCompatibleModel

            return OpenAiCompatibleModel(settings.model_name, settings.model_url, api_key=settings.model_key)
        if settings.gemini_api_key or settings.vertex_project:
            from picoline.adapters.gemini import GeminiModel

            return GeminiModel(
                settings.gemini_model_name,
                api_key=None if settings.vertex_project else settings.gemini_api_key,
                project=settings.vertex_project,
                location=settings.vertex_location,
                base_url=settings.gemini_url,
            )
        return None

    def read_uri(self, uri: str) -> bytes:
        """For the person at this computer only. No route may pass a caller's address here."""
        if uri.startswith("gs://"):
            from picoline.adapters.gcs import read_object

            return read_object(uri, max_bytes=MAX_FILE_BYTES)
        return self.blobs.get(uri)

    def sample_protocol(self) -> bytes:
        from picoline.adapters.sample_protocol import sample_protocol

        return sample_protocol()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.mesh

    def update_mesh(self, files: Sequence[Path]) -> None:
        from picoline.adapters.mesh.updating import update

        update(self.mesh, files)

    def download_mesh(self, year: int, base_url: str | None) -> None:
        from picoline.adapters.mesh.updating import update_from_nlm

        update_from_nlm(self.mesh, year, base_url)

    @cached_property
    def mesh(self) -> MeshIndex:
        from picoline.adapters.mesh import MeshIndex

        return MeshIndex(self.settings.home)
