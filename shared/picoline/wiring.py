"""The one place that picks adapters. Everything is built, and imported, on first use."""

from __future__ import annotations

import threading
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from picoline.criteria.protocols import EXTRACT, MAX_FILE_BYTES, Protocols
from picoline.jobs import ANNOUNCE, Handler, JobPolicy, JobQueue, JobRunner
from picoline.projects import PURGE, Projects
from picoline.settings import Settings
from picoline.storage import Records

if TYPE_CHECKING:
    from picoline.adapters.local_tokens import LocalTokens
    from picoline.criteria.arrivals import Arrivals
    from picoline.criteria.extraction import Extractor
    from picoline.criteria.pipeline import Pipeline
    from picoline.criteria.review import Reviews
    from picoline.criteria.service import CriteriaService
    from picoline.local_worker import LocalWorker
    from picoline.ports.blobs import Blobs
    from picoline.ports.bus import Bus
    from picoline.ports.identity import Identity
    from picoline.ports.inbox import Inbox
    from picoline.ports.model import Model
    from picoline.ports.pages import PdfReader
    from picoline.ports.registry import Registry
    from picoline.ports.store import Store
    from picoline.purging import Purger


class App:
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
    def registry(self) -> Registry:
        from picoline.adapters.registry import ClinicalTrialsRegistry

        return ClinicalTrialsRegistry(self.settings.registry_url)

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

    @cached_property
    def records(self) -> Records:
        return Records(self.store)

    @cached_property
    def queue(self) -> JobQueue:
        return JobQueue(self.records, self.bus)

    @cached_property
    def runner(self) -> JobRunner:
        handlers: dict[str, Handler] = {
            EXTRACT: lambda job: self.pipeline.run(job),
            PURGE: lambda job: self.purger.run(job),
            ANNOUNCE: self.queue.announce,
        }
        return JobRunner(self.records, self.queue, handlers, self.job_policy)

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

    @cached_property
    def arrivals(self) -> Arrivals:
        from picoline.criteria.arrivals import Arrivals

        return Arrivals(self.records, self.projects, self.protocols, self.inbox)

    @cached_property
    def reviews(self) -> Reviews:
        from picoline.criteria.review import Reviews

        return Reviews(self.records)

    @cached_property
    def protocols(self) -> Protocols:
        return Protocols(self.records, self.blobs, self.queue)

    @cached_property
    def extractor(self) -> Extractor:
        if self.model:
            from picoline.criteria.model_step.extractor import ModelExtractor

            return ModelExtractor(self.model)
        from picoline.criteria.extraction import RulesExtractor

        return RulesExtractor()

    @cached_property
    def pipeline(self) -> Pipeline:
        from picoline.criteria.pipeline import Pipeline

        return Pipeline(self.protocols, self.blobs, self.pdf, self.extractor)

    @cached_property
    def criteria(self) -> CriteriaService:
        from picoline.criteria.service import CriteriaService

        return CriteriaService(
            self.protocols, self.pipeline, self.runner, self.registry, self.pdf, self.reviews
        )

    def read_uri(self, uri: str) -> bytes:
        """For the person at this computer only. No route may pass a caller's address here."""
        if uri.startswith("gs://"):
            from picoline.adapters.gcs import read_object

            return read_object(uri, max_bytes=MAX_FILE_BYTES)
        return self.blobs.get(uri)

    def sample_protocol(self) -> bytes:
        from picoline.adapters.sample_protocol import sample_protocol

        return sample_protocol()
