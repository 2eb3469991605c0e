"""The one place that picks adapters. Everything is built, and imported, on first use."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from picoline.core.errors import InputError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import ANNOUNCE, Handler, Job, JobPolicy
from picoline.core.jobs.runner import JobRunner
from picoline.core.messages import _
from picoline.core.projects import PURGE, Projects
from picoline.core.settings import Settings
from picoline.core.storage import Record, Records
from picoline.criteria.intake.protocols import EXTRACT, MAX_FILE_BYTES, Protocols
from picoline.literature.library.by_meaning import EMBED
from picoline.literature.runs import FULL_SEARCH
from picoline.studied.linking import FETCH_TRIAL, LINK_PAPERS

if TYPE_CHECKING:
    from picoline.adapters.local.tokens import LocalTokens
    from picoline.adapters.mesh import MeshIndex
    from picoline.core.jobs.local_worker import LocalWorker
    from picoline.core.ports.blobs import Blobs
    from picoline.core.ports.bus import Bus
    from picoline.core.ports.embeddings import Embedder, Vectors
    from picoline.core.ports.fulltext import FullText
    from picoline.core.ports.identity import Identity
    from picoline.core.ports.inbox import Inbox
    from picoline.core.ports.literature import Literature, Where
    from picoline.core.ports.model import Model
    from picoline.core.ports.pages import PdfReader
    from picoline.core.ports.registry import Registry
    from picoline.core.ports.store import Store
    from picoline.core.ports.vocabulary import Vocabulary
    from picoline.criteria.extraction import Extractor
    from picoline.criteria.intake.arrivals import Arrivals
    from picoline.criteria.pipeline import Pipeline
    from picoline.criteria.review.service import Reviews
    from picoline.criteria.service import CriteriaService
    from picoline.define.advising import Adviser
    from picoline.define.chat import Chat
    from picoline.define.conversations import Conversations
    from picoline.define.engine import ChatEngine
    from picoline.language.concepts import Concepts
    from picoline.language.rendering import Language
    from picoline.language.translation import Translators
    from picoline.literature.library.by_meaning.finder import Finder, Keywords, Meaning
    from picoline.literature.library.by_meaning.indexing import Backlog, Indexer
    from picoline.literature.library.by_words.service import LibrarySearch
    from picoline.literature.library.service import Library
    from picoline.literature.research.agent import ResearchAgent
    from picoline.literature.research.conversation import ResearchConversations
    from picoline.literature.research.records import ResearchPlan
    from picoline.literature.research.translating.translator import AbstractTranslator
    from picoline.literature.runs.checks import Database
    from picoline.literature.runs.citations import Citations
    from picoline.literature.runs.search_log import SearchLogs
    from picoline.literature.runs.service import FullSearches
    from picoline.literature.runs.steps import SearchSteps
    from picoline.literature.runs.strategy_choice import Chooser
    from picoline.literature.suggesting import CitationSuggester
    from picoline.search.builder.builder import QueryBuilder
    from picoline.search.saved import Strategies
    from picoline.studied.amendments.changes import Amendments
    from picoline.studied.comparing import Comparer
    from picoline.studied.linking.fetching import TrialFetcher
    from picoline.studied.linking.scanning import PaperScanner
    from picoline.studied.linking.service import LinkedTrials
    from picoline.studied.sample.service import SampleProject
    from picoline.studied.trials import Trials
    from picoline.wiring.purging import Purger

_INDEXES_PER_INSTANCE = 4
"""A cloud instance's temporary folder is its memory."""
_ON_A_LAPTOP = _("To search by meaning, run `./run --with-meaning` once, or `pip install '.[meaning]'`.")
_IN_THE_CLOUD = _(
    "Searching by meaning needs PICOLINE_VERTEX_PROJECT or GEMINI_API_KEY, and no PICOLINE_MODEL_URL."
)


class App:
    """Every service, over the adapters that the settings call for."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.from_environment()
        self._work_waiting = threading.Event()
        self.job_policy = JobPolicy(
            lease=timedelta(seconds=self.settings.job_lease_seconds),
            first_backoff=timedelta(seconds=self.settings.job_backoff_seconds),
        )

    # Adapters: which one stands behind each port

    @cached_property
    def store(self) -> Store:
        if cloud := self.settings.cloud:
            from picoline.adapters.google.firestore import FirestoreStore

            return FirestoreStore(cloud.project, cloud.database)
        from picoline.adapters.local.store import SqliteStore

        return SqliteStore(self.settings.home / "picoline.db")

    @cached_property
    def blobs(self) -> Blobs:
        if cloud := self.settings.cloud:
            from picoline.adapters.google.gcs import GcsBlobs

            return GcsBlobs(cloud.project, cloud.data_bucket)
        from picoline.adapters.local.blobs import FolderBlobs

        return FolderBlobs(self.settings.home / "blobs")

    @cached_property
    def bus(self) -> Bus:
        if cloud := self.settings.cloud:
            from picoline.adapters.google.pubsub import PubSubBus

            return PubSubBus(cloud.project, cloud.jobs_topic, cloud.events_topic)
        from picoline.adapters.local.bus import LocalBus

        return LocalBus(self._work_waiting)

    @cached_property
    def inbox(self) -> Inbox | None:
        if cloud := self.settings.cloud:
            from picoline.adapters.google.gcs import GcsInbox

            return GcsInbox(cloud.project, cloud.upload_bucket, signer_email=cloud.signer_email)
        return None

    @cached_property
    def local_tokens(self) -> LocalTokens:
        from picoline.adapters.local.tokens import LocalTokens

        return LocalTokens(self.settings.home)

    @cached_property
    def google_identity(self) -> Identity:
        from picoline.adapters.google.identity import GoogleIdentity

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
            from picoline.adapters.models.openai_compatible import OpenAiCompatibleModel

            return OpenAiCompatibleModel(settings.model_name, settings.model_url, api_key=settings.model_key)
        if settings.gemini_api_key or settings.vertex_project:
            from picoline.adapters.models.gemini import GeminiModel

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
            from picoline.adapters.google.gcs import read_object

            return read_object(uri, max_bytes=MAX_FILE_BYTES)
        return self.blobs.get(uri)

    def sample_protocol(self) -> bytes:
        from picoline.adapters.pdf.sample_protocol import sample_protocol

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

    @cached_property
    def registry(self) -> Registry:
        """The registry, with its shared rate limit."""
        from picoline.adapters.http import is_loopback
        from picoline.adapters.pacing import Pacer, RegistryLane
        from picoline.adapters.registry.client import ClinicalTrialsRegistry

        url = self.settings.registry_url
        if is_loopback(url):
            return ClinicalTrialsRegistry(url)
        return ClinicalTrialsRegistry(
            url, wait_for_turn=Pacer(self.records, RegistryLane, ["turns"]).wait_for_turn
        )

    @cached_property
    def fulltext(self) -> FullText:
        import tempfile

        from picoline.adapters.local.fulltext import SqliteFullText

        if cloud := self.settings.cloud:
            folder = Path(tempfile.gettempdir(), "picoline-fulltext", cloud.project, cloud.database)
            return SqliteFullText(folder, most_files=_INDEXES_PER_INSTANCE)
        # Beside the project's other files, so that deleting the project removes it.
        return SqliteFullText(self.settings.home / "blobs" / "projects")

    @cached_property
    def embedder(self) -> Embedder | None:
        from picoline.adapters.models import onnx_embeddings

        settings, folder = self.settings, self.settings.local_embedding_model
        if not settings.cloud and onnx_embeddings.is_installed():
            return onnx_embeddings.OnnxEmbedder(Path(folder).expanduser().absolute() if folder else None)
        if folder:
            reason = _("It is for a laptop, not the cloud.") if settings.cloud else _ON_A_LAPTOP
            raise InputError(
                _("PICOLINE_EMBEDDING_MODEL is set, but its model cannot run here. {reason}", reason=reason)
            )
        # With one's own model server, no text may leave the building.
        if settings.model_url or not (settings.gemini_api_key or settings.vertex_project):
            return None
        from picoline.adapters.models.gemini_embeddings import GeminiEmbedder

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
            from picoline.adapters.google.firestore_vectors import FirestoreVectors

            return FirestoreVectors(cloud.project, cloud.database)
        from picoline.adapters.local.vectors import SqliteVectors

        return SqliteVectors(self.settings.home / "blobs" / "projects")

    @cached_property
    def pubmed(self) -> Literature:
        from picoline.adapters.pacing import Pacer, PubMedLane
        from picoline.adapters.pubmed.client import Caller, Eutils, PubMed

        caller = Caller(self.settings.ncbi_email, self.settings.ncbi_api_key)
        pace = Pacer(self.records, PubMedLane, [str(lane) for lane in range(10 if caller.api_key else 3)])
        return PubMed(Eutils(self.settings.pubmed_url, caller, pace.wait_for_turn))

    # Records, jobs and projects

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
        from picoline.wiring.purging import Purger

        return Purger(self.records, self.blobs, self.inbox)

    @cached_property
    def local_worker(self) -> LocalWorker:
        from picoline.core.jobs.local_worker import LocalWorker

        return LocalWorker(self.records, self.runner, self._work_waiting)

    def handlers(self) -> dict[str, Handler]:
        """A service is built only when one of its jobs comes."""
        return {
            ANNOUNCE: self.queue.announce,
            PURGE: lambda job: self.purger.run(job),
            EXTRACT: self._extract,
            EMBED: lambda job: self._embedding_backlog().run(job),
            FULL_SEARCH: lambda job: self.search_steps.run(job),
            LINK_PAPERS: lambda job: self.paper_scanner.run(job),
            FETCH_TRIAL: lambda job: self.trial_fetcher.run(job),
        }

    def _extract(self, job: Job) -> Sequence[Record]:
        try:
            return self.pipeline.run(job)
        except InputError as error:
            self.trial_fetcher.fall_back(job.space, job.payload["protocol_id"], str(error))
            raise

    # Language and search strategies

    @cached_property
    def concepts(self) -> Concepts:
        from picoline.language.concepts import Concepts

        return Concepts(self.vocabulary)

    @cached_property
    def translators(self) -> Translators:
        from picoline.language.translation import Translators

        return Translators(self.vocabulary)

    @cached_property
    def query_builder(self) -> QueryBuilder:
        from picoline.search.builder.builder import QueryBuilder

        return QueryBuilder(self.vocabulary, self.translators)

    @cached_property
    def strategies(self) -> Strategies:
        from picoline.search.saved import Strategies

        return Strategies(self.records, self.query_builder, self.vocabulary)

    # Criteria

    @cached_property
    def arrivals(self) -> Arrivals:
        from picoline.criteria.intake.arrivals import Arrivals

        return Arrivals(self.records, self.projects, self.protocols, self.inbox)

    @cached_property
    def reviews(self) -> Reviews:
        from picoline.criteria.review.service import Reviews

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
            self.protocols, self.pipeline, self.runner, self.pdf, lambda: self.registry, lambda: self.reviews
        )

    # The library

    @cached_property
    def library(self) -> Library:
        from picoline.literature.library.service import Library

        return Library(self.records)

    @cached_property
    def library_search(self) -> LibrarySearch:
        from picoline.literature.library.by_words.service import LibrarySearch

        return LibrarySearch(self.library, self.fulltext, self.vocabulary)

    @cached_property
    def finder(self) -> Finder:
        from picoline.literature.library.by_meaning.finder import Finder

        return Finder(self.library, self.translators, self._ranking_engine())

    def _ranking_engine(self) -> Meaning | Keywords:
        from picoline.literature.library.by_meaning.finder import Keywords, Meaning

        if self.embedder:
            return Meaning(self.library, self._embedding_indexer(), self._embedding_backlog())
        advice = _IN_THE_CLOUD if self.settings.cloud else _ON_A_LAPTOP
        return Keywords(self.library_search.keywords, how_to_turn_on=advice)

    def _embedding_indexer(self) -> Indexer:
        from picoline.literature.library.by_meaning.indexing import Indexer

        if not self.embedder:
            raise InputError(_("No embedding model is set up here."))
        return Indexer(self.library, self.embedder, self.vectors)

    def _embedding_backlog(self) -> Backlog:
        from picoline.literature.library.by_meaning.indexing import Backlog

        return Backlog(self.records, self.queue, self._embedding_indexer())

    # The Define chat

    @cached_property
    def conversations(self) -> Conversations:
        from picoline.define.conversations import Conversations

        return Conversations(self.records)

    @cached_property
    def chat(self) -> Chat:
        from picoline.define.chat import Chat

        return Chat(
            self.records, self.conversations, self.projects, self.chat_engine, self.translators, self.adviser
        )

    @cached_property
    def chat_engine(self) -> ChatEngine:
        if self.model:
            from picoline.define.model_step.engine import ModelEngine

            return ModelEngine(self.model, self.translators)
        from picoline.define.rules.engine import RulesEngine

        return RulesEngine(self.vocabulary, self.translators)

    @cached_property
    def adviser(self) -> Adviser:
        from picoline.define.advising import Adviser

        return Adviser(self.vocabulary, self.translators, self.citation_suggester.in_a_turn)

    @cached_property
    def citation_suggester(self) -> CitationSuggester:
        from picoline.literature.suggesting import CitationSuggester

        return CitationSuggester(
            self.library, lambda: self.query_builder, lambda: self.library_search, lambda: self.pubmed
        )

    # The research chat

    @cached_property
    def research(self) -> ResearchAgent:
        from picoline.literature.research.agent import ResearchAgent
        from picoline.literature.research.planning import Planner

        planner = Planner(self.translators, self.query_builder, self.model)
        return ResearchAgent(
            self.pubmed,
            planner,
            self.translators,
            self.abstract_translator,
            self.research_conversations,
            self.model,
        )

    @cached_property
    def research_conversations(self) -> ResearchConversations:
        from picoline.literature.research.conversation import ResearchConversations

        return ResearchConversations(self.records, self.library)

    @cached_property
    def abstract_translator(self) -> AbstractTranslator:
        from picoline.literature.research.translating.translator import AbstractTranslator

        return AbstractTranslator(self.records, self.model)

    def research_plan(self, message: str, language: Language | None = None) -> ResearchPlan:
        """With neither PubMed nor the model, so nothing leaves this machine."""
        from picoline.literature.research.agent import preview
        from picoline.literature.research.planning import Planner

        return preview(
            Planner(self.translators, self.query_builder, None), self.translators, message, language
        )

    # Full searches

    @cached_property
    def strategy_chooser(self) -> Chooser:
        from picoline.literature.runs.strategy_choice import Chooser

        return Chooser(self.strategies, self.vocabulary)

    @cached_property
    def searches(self) -> FullSearches:
        from picoline.literature.runs.service import FullSearches

        return FullSearches(self.records, self.queue, self.runner, lambda: self.pubmed)

    @cached_property
    def search_steps(self) -> SearchSteps:
        from picoline.literature.runs.steps import SearchSteps

        return SearchSteps(self.records, self.pubmed, self.library)

    @cached_property
    def citation_searches(self) -> Citations:
        from picoline.literature.runs.citations import Citations

        return Citations(self.records, self.pubmed, self.library)

    @cached_property
    def search_logs(self) -> SearchLogs:
        from picoline.literature.runs.search_log import SearchLogs

        return SearchLogs(self.records, self.searches, self.library)

    def searchable(self, where: Where, project_id: str) -> Database:
        from picoline.literature.runs.checks import InLibrary, OnPubMed

        if where == "library":
            return InLibrary(self.library, self.library_search, project_id)
        return OnPubMed(self.pubmed)

    # Who was studied

    @cached_property
    def linked_trials(self) -> LinkedTrials:
        from picoline.studied.linking.service import LinkedTrials

        return LinkedTrials(self.records, self.queue, self.runner, self.library)

    @cached_property
    def paper_scanner(self) -> PaperScanner:
        from picoline.studied.linking.scanning import PaperScanner

        return PaperScanner(self.records, self.queue, self.library, self.registry)

    @cached_property
    def trial_fetcher(self) -> TrialFetcher:
        from picoline.studied.linking.fetching import TrialFetcher

        return TrialFetcher(self.records, self.queue, self.protocols, self.registry)

    @cached_property
    def trials(self) -> Trials:
        from picoline.studied.trials import Trials

        return Trials(self.protocols, self.reviews, self.blobs, self.pdf, self.linked_trials)

    @cached_property
    def amendments(self) -> Amendments:
        from picoline.studied.amendments.changes import Amendments

        return Amendments(self.reviews)

    @cached_property
    def comparer(self) -> Comparer:
        from picoline.studied.comparing import Comparer

        return Comparer(self.vocabulary)

    @cached_property
    def sample_project(self) -> SampleProject:
        from picoline.studied.sample.service import SampleProject

        return SampleProject(
            self.projects, self.strategies, self.library, self.protocols, self.sample_protocol
        )
