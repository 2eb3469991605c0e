"""The one place that picks adapters. Everything is built, and imported, on first use."""

from __future__ import annotations

import math
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.settings import Settings
from picoline.literature.library.by_meaning import EMBED
from picoline.literature.runs import FULL_SEARCH
from picoline.screening import LEARN
from picoline.screening.suggestions import SUGGEST
from picoline.studied.linking import FETCH_TRIAL, LINK_PAPERS
from picoline.wiring import parts

T = TypeVar("T")
Gemini = TypeVar("Gemini", bound="parts.GeminiService")

OCR_SECONDS = 300
"""For one attempt in the cloud. With the slowest last page, it ends within the worker's time."""
_INDEXES_PER_INSTANCE = 4
"""A cloud instance's temporary folder is its memory."""
_MODEL_SECONDS_IN_A_JOB = 420
"""Of the worker's 540, which leaves time to check the replies and save the result."""
_ON_A_LAPTOP = _("To search by meaning, run `./run --with-meaning` once, or `pip install '.[meaning]'`.")
_IN_THE_CLOUD = _(
    "Searching by meaning needs PICOLINE_VERTEX_PROJECT or GEMINI_API_KEY, and no PICOLINE_MODEL_URL."
)


def lazy(build: Callable[[App], T]) -> cached_property[T]:
    """A service that is built on first use. Its type is what `build` returns, so it follows those it uses."""
    return cached_property(build)


class App:
    """Every service, over the adapters that the settings call for."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.from_environment()
        self.has_worker = bool(self.settings.cloud)
        """Whether a queued job is run without its caller's help. `serve` sets it."""
        self._work_waiting = threading.Event()

    # Adapters: which one stands behind each port

    retries = lazy(lambda _app: parts.Retries())
    mesh = lazy(lambda app: parts.MeshIndex(app.settings.home))

    @cached_property
    def store(self) -> parts.Store:
        if cloud := self.settings.cloud:
            return parts.FirestoreStore(cloud.project, cloud.database)
        return parts.SqliteStore(self.settings.home / "picoline.db")

    @cached_property
    def blobs(self) -> parts.Blobs:
        if cloud := self.settings.cloud:
            return parts.GcsBlobs(cloud.project, cloud.data_bucket)
        return parts.FolderBlobs(self.settings.home / "blobs")

    @cached_property
    def bus(self) -> parts.Bus:
        if cloud := self.settings.cloud:
            return parts.PubSubBus(cloud.project, cloud.jobs_topic, cloud.events_topic)
        return parts.LocalBus(self._work_waiting)

    @cached_property
    def inbox(self) -> parts.Inbox | None:
        if cloud := self.settings.cloud:
            return parts.GcsInbox(cloud.project, cloud.upload_bucket, signer_email=cloud.signer_email)
        return None

    @cached_property
    def google_identity(self) -> parts.Identity:
        return parts.GoogleIdentity(self.settings.access)

    @cached_property
    def pdf(self) -> parts.PdfReader:
        return parts.PyMuPdfReader()

    @cached_property
    def word(self) -> parts.WordReader:
        return parts.DocxReader()

    @contextmanager
    def reading_ahead(self, path: str) -> Iterator[None]:
        """For a command that is about to read this file, before it has built or imported anything else."""
        with parts.with_head_start(path) as self.pdf:
            yield

    @cached_property
    def model(self) -> parts.Model | None:
        settings = self.settings
        # One's own server, then one's own cloud project: a stray key must not send a protocol elsewhere.
        if settings.model_url:
            return parts.OpenAiCompatibleModel(
                settings.model_name,
                settings.model_url,
                api_key=settings.model_key,
                timeout=settings.model_timeout_seconds,
                at_once=settings.model_parallel_calls,
                retries=self.retries,
            )
        if not settings.has_gemini:
            return None
        return self._gemini(parts.GeminiModel, settings.gemini_model_name, settings.vertex_location)

    def read_uri(self, uri: str) -> bytes:
        """For the person at this computer only. No route may pass a caller's address here."""
        if uri.startswith("gs://"):
            return parts.read_object(uri, max_bytes=parts.MAX_FILE_BYTES)
        return self.blobs.get(uri)

    def sample_protocol(self) -> bytes:
        return parts.sample_protocol()

    @cached_property
    def vocabulary(self) -> parts.Vocabulary:
        return self.mesh

    def update_mesh(self, files: Sequence[Path]) -> None:
        parts.update_from_files(self.mesh, files)

    def download_mesh(self, year: int, base_url: str | None) -> None:
        parts.update_from_nlm(self.mesh, year, base_url)

    @cached_property
    def registry(self) -> parts.Registry:
        """The registry, with its shared rate limit."""
        url = self.settings.registry_url
        if parts.is_loopback(url):
            registry = parts.ClinicalTrialsRegistry(url)
        else:
            pace = parts.Pacer(self.records, parts.RegistryLane, ["turns"])
            registry = parts.ClinicalTrialsRegistry(url, wait_for_turn=pace.wait_for_turn)
        return parts.WithSampleTrials(registry, self.sample_protocol)

    @cached_property
    def fulltext(self) -> parts.FullText:
        if cloud := self.settings.cloud:
            folder = Path(tempfile.gettempdir(), "picoline-fulltext", cloud.project, cloud.database)
            indexes = parts.SqliteFullText(folder, most_files=_INDEXES_PER_INSTANCE)
            return parts.WatchedIndexes(indexes, self.records)
        # Beside the project's other files, so that deleting the project removes it.
        return parts.SqliteFullText(self.settings.home / "blobs" / "projects")

    @cached_property
    def embedder(self) -> parts.Embedder | None:
        settings, folder = self.settings, self.settings.local_embedding_model
        if not settings.cloud and parts.is_installed():
            return parts.OnnxEmbedder(Path(folder).expanduser().absolute() if folder else None)
        if folder:
            reason = _("It is for a laptop, not the cloud.") if settings.cloud else _ON_A_LAPTOP
            raise InputError(
                _("PICOLINE_EMBEDDING_MODEL is set, but its model cannot run here. {reason}", reason=reason)
            )
        # With one's own model server, no text may leave the building.
        if settings.model_url or not settings.has_gemini:
            return None
        return self._gemini(
            parts.GeminiEmbedder, settings.embedding_model_name, settings.vertex_embedding_location
        )

    def _gemini(self, service: type[Gemini], name: str, location: str) -> Gemini:
        project = self.settings.vertex_project
        key = None if project else self.settings.gemini_api_key
        return service(
            name,
            api_key=key,
            project=project,
            location=location,
            base_url=self.settings.gemini_url,
            timeout=self.settings.model_timeout_seconds,
            at_once=self.settings.model_parallel_calls,
            retries=self.retries,
        )

    @cached_property
    def vectors(self) -> parts.Vectors:
        if cloud := self.settings.cloud:
            return parts.FirestoreVectors(cloud.project, cloud.database)
        return parts.SqliteVectors(self.settings.home / "blobs" / "projects")

    @cached_property
    def pubmed(self) -> parts.Literature:
        caller = parts.Caller(self.settings.ncbi_email, self.settings.ncbi_api_key)
        pace = parts.Pacer(
            self.records, parts.PubMedLane, [str(lane) for lane in range(10 if caller.api_key else 3)]
        )
        return parts.PubMed(parts.Eutils(self.settings.pubmed_url, caller, pace.wait_for_turn))

    # Records, jobs and projects

    records = lazy(lambda app: parts.Records(app.store))
    queue = lazy(lambda app: parts.JobQueue(app.records, app.bus))
    runner = lazy(lambda app: parts.JobRunner(app.records, app.queue, app.handlers(), app.job_policy))
    projects = lazy(lambda app: parts.Projects(app.records, app.queue))
    local_tokens = lazy(lambda app: parts.LocalTokens(app.settings.home, app.records))
    teams = lazy(lambda app: parts.Teams(app.records, app.projects, by_email=bool(app.settings.cloud)))
    purger = lazy(lambda app: parts.Purger(app.records, app.blobs, app.inbox, app.teams))
    local_worker = lazy(lambda app: parts.LocalWorker(app.records, app.runner, app._work_waiting))

    @cached_property
    def job_policy(self) -> parts.JobPolicy:
        return parts.JobPolicy(
            lease=timedelta(seconds=self.settings.job_lease_seconds),
            first_backoff=timedelta(seconds=self.settings.job_backoff_seconds),
            model_seconds=_MODEL_SECONDS_IN_A_JOB if self.settings.cloud else None,
        )

    def handlers(self) -> dict[str, parts.Handler]:
        """A service is built only when one of its jobs comes."""
        return {
            parts.ANNOUNCE: self.queue.announce,
            parts.PURGE: lambda job: self.purger.run(job),
            parts.EXTRACT: self._extract,
            parts.REMAKE: lambda job: self.remaking.run(job),
            parts.FORGET_FILE: lambda job: self.housekeeping.forget_file(job),
            EMBED: lambda job: self._embedding_backlog().run(job),
            FULL_SEARCH: lambda job: self.search_steps.run(job),
            LEARN: lambda job: self.order_learner.run(job),
            SUGGEST: lambda job: self.suggestion_steps.run(job),
            LINK_PAPERS: lambda job: self.paper_scanner.run(job),
            FETCH_TRIAL: lambda job: self.trial_fetcher.run(job),
        }

    def _extract(self, job: parts.Job) -> Sequence[parts.Record]:
        try:
            results = self.pipeline.run(job)
        except InputError as error:
            self.trial_fetcher.fall_back(job.space, job.payload["protocol_id"], str(error))
            raise
        for batch in (each.batch for each in results if isinstance(each, parts.StoredBatch)):
            if batch.nct and batch.source_kind == "registry":
                self.registry_notes.keep_file(self.protocols.get(job.space, batch.protocol_id), batch.nct)
            if batch.nct:
                parts.retire_earlier(self.records, job.space, batch.protocol_id, batch.nct)
        return results

    # Language and search strategies

    concepts = lazy(lambda app: parts.Concepts(app.vocabulary))
    clinical = lazy(lambda app: parts.Clinical(app.concepts))
    translators = lazy(lambda app: parts.Translators(app.vocabulary))
    names = lazy(lambda app: parts.Names(app.concepts, app.translators))
    query_builder = lazy(lambda app: parts.QueryBuilder(app.vocabulary, app.translators))
    strategy_builder = lazy(lambda app: parts.QueryBuilder(app.vocabulary, app.translators, app.model))
    """Unlike `query_builder` it may ask the model, so it serves only searches that a person will read."""
    strategies = lazy(lambda app: parts.Strategies(app.records, app.strategy_builder, app.vocabulary))

    # Criteria

    protocols = lazy(lambda app: parts.Protocols(app.records, app.blobs, app.queue))
    registry_notes = lazy(lambda app: parts.RegistryNotes(app.records, app.protocols, lambda: app.registry))
    meanings = lazy(
        lambda app: parts.Meanings(app.clinical, parts.SourceAbbreviations(app.protocols, app.blobs, app.pdf))
    )
    recipes = lazy(lambda app: parts.Recipes(app.pdf, app.word))
    reviews = lazy(lambda app: parts.Reviews(app.records, lambda: app.meanings, app.recipes))
    arrivals = lazy(lambda app: parts.Arrivals(app.records, app.projects, app.protocols, app.inbox))
    pipeline = lazy(
        lambda app: parts.Pipeline(
            app.protocols,
            app.blobs,
            app.pdf,
            app.word,
            app.extractor,
            OCR_SECONDS if app.settings.cloud else math.inf,
        )
    )
    viewer = lazy(lambda app: parts.Viewer(app.protocols, app.blobs, app.pdf))
    criteria = lazy(
        lambda app: parts.CriteriaService(
            app.protocols,
            app.pipeline,
            app.runner,
            lambda: app.registry,
            lambda: app.reviews,
            lambda project_id, trial: app.registry_notes.keep(project_id, trial),
        )
    )

    @cached_property
    def remaking(self) -> parts.Remaking:
        return parts.Remaking(
            self.records,
            self.queue,
            self.reviews,
            self.recipes,
            lambda job: self.pipeline.run(job),
            has_model=self.settings.engine_name is not None,
            runner=None if self.has_worker else self.runner,
        )

    @cached_property
    def extractor(self) -> parts.Extractor:
        if self.model:
            return parts.ModelExtractor(self.model, self.clinical, self.names)
        return parts.RulesExtractor()

    # The library

    library = lazy(lambda app: parts.Library(app.records, app._is_screened_blind))
    library_search = lazy(lambda app: parts.LibrarySearch(app.library, app.fulltext, app.vocabulary))
    finder = lazy(lambda app: parts.Finder(app.library, app.translators, app._ranking_engine()))

    def _is_screened_blind(self, project_id: str) -> bool:
        return self.screening.settings(project_id).reviewers_per_record > 1

    def _ranking_engine(self) -> parts.Meaning | parts.Keywords:
        if self.embedder:
            return parts.Meaning(self.library, self._embedding_indexer(), self._embedding_backlog())
        return parts.Keywords(self.library_search.keywords, how_to_turn_on=self.how_to_search_by_meaning)

    @property
    def how_to_search_by_meaning(self) -> str:
        return _IN_THE_CLOUD if self.settings.cloud else _ON_A_LAPTOP

    def _embedding_indexer(self) -> parts.Indexer:
        if not self.embedder:
            raise InputError(_("No embedding model is set up here."))
        return parts.Indexer(self.library, self.embedder, self.vectors)

    def _embedding_backlog(self) -> parts.Backlog:
        return parts.Backlog(self.records, self.queue, self._embedding_indexer())

    # The Define chat

    conversations = lazy(lambda app: parts.Conversations(app.records))
    citation_suggester = lazy(
        lambda app: parts.CitationSuggester(
            app.library, lambda: app.query_builder, lambda: app.library_search, lambda: app.pubmed
        )
    )
    adviser = lazy(
        lambda app: parts.Adviser(app.vocabulary, app.translators, app.citation_suggester.in_a_turn)
    )
    chat = lazy(
        lambda app: parts.Chat(
            app.records, app.conversations, app.projects, app.chat_engine, app.translators, app.adviser
        )
    )

    @cached_property
    def chat_engine(self) -> parts.ChatEngine:
        rules = parts.RulesEngine(self.vocabulary, self.translators)
        return parts.ModelEngine(self.model, rules, self.translators, self.concepts) if self.model else rules

    # The research chat

    research_conversations = lazy(lambda app: parts.ResearchConversations(app.records, app.library))
    abstract_translator = lazy(lambda app: parts.AbstractTranslator(app.records, app.model, app.names))
    replier = lazy(
        lambda app: parts.Replier(app.abstract_translator, app.research_conversations, app.model, app.names)
    )

    @cached_property
    def research(self) -> parts.ResearchAgent:
        planner = parts.Planner(self.translators, self.concepts, self.clinical, self.model)
        finder = parts.PaperFinder(self.pubmed, self.vocabulary)
        return parts.ResearchAgent(finder, planner, self.research_conversations, self.replier)

    def research_plan(
        self, message: str, language: parts.Language | None = None, project_id: str | None = None
    ) -> parts.ResearchPlan:
        """With neither PubMed nor the model, so nothing leaves this machine."""
        planner = parts.Planner(self.translators, self.concepts, self.clinical, None)
        return parts.preview_plan(planner, self.research_conversations, project_id, message, language)

    # Full searches

    strategy_chooser = lazy(lambda app: parts.Chooser(app.strategies, app.vocabulary))
    searches = lazy(lambda app: parts.FullSearches(app.records, app.queue, app.runner, lambda: app.pubmed))
    search_steps = lazy(lambda app: parts.SearchSteps(app.records, app.pubmed, app.library))
    known_papers = lazy(
        lambda app: parts.KnownPaperSearch(
            app.library, app.library_search, lambda: app.pubmed, app.vocabulary
        )
    )
    citation_searches = lazy(lambda app: parts.Citations(app.records, app.pubmed, app.library))
    search_logs = lazy(lambda app: parts.SearchLogs(app.records, app.searches, app.library))

    def searchable(self, where: parts.Where, project_id: str) -> parts.Database:
        if where == "library":
            return parts.InLibrary(self.library, self.library_search, project_id)
        return parts.OnPubMed(self.pubmed)

    # Screening

    screening_ledger = lazy(lambda app: parts.Ledger(app.records, app.queue))
    order_learner = lazy(
        lambda app: parts.Learner(app.screening_ledger, app.library, app.projects, lambda: app.vocabulary)
    )
    screening = lazy(lambda app: parts.Screening(app.screening_ledger, app.order_learner, parts.numbers_in))
    full_texts = lazy(lambda app: parts.FullTexts(app.screening_ledger, app.blobs))
    reporting = lazy(lambda app: parts.Reporting(app.screening, app.library, app.screening_ledger))
    exchange = lazy(lambda app: parts.Exchange(app.screening, app.library, app.teams))
    suggester = lazy(lambda app: parts.Suggester(app.screening_ledger, app.queue, app.library, app.model))
    suggestion_steps = lazy(lambda app: parts.SuggestionSteps(app.records, app.queue, app.library, app.model))

    # Who was studied

    linked_trials = lazy(lambda app: parts.LinkedTrials(app.records, app.queue, app.runner, app.library))
    paper_scanner = lazy(lambda app: parts.PaperScanner(app.records, app.queue, app.library, app.registry))
    trial_fetcher = lazy(
        lambda app: parts.TrialFetcher(
            app.records, app.queue, app.protocols, app.registry, app.registry_notes.keep
        )
    )
    housekeeping = lazy(
        lambda app: parts.Housekeeping(
            app.records, app.blobs, app.runner, app.protocols, app.reviews, app.registry_notes
        )
    )
    trials = lazy(
        lambda app: parts.Trials(
            app.protocols, app.reviews, app.linked_trials, app.registry_notes, app.remaking
        )
    )
    included_trials = lazy(lambda app: parts.IncludedTrials(app.screening, app.trials))
    amendments = lazy(lambda app: parts.Amendments(app.reviews))
    comparer = lazy(lambda app: parts.Comparer(app.clinical))
    sample_project = lazy(
        lambda app: parts.SampleProject(
            app.projects,
            app.strategies,
            app.library,
            app.protocols,
            app.sample_protocol,
            app.screening,
            app.full_texts,
            app.linked_trials,
            app.records,
        )
    )
