"""Everything that App is built from. A module is imported only when one of its names is used."""

# The imports below are this module's content, not unused ones.
# ruff: noqa: F401
# mypy: implicit-reexport

import ast
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from picoline.adapters.google.firestore import FirestoreStore
    from picoline.adapters.google.firestore_vectors import FirestoreVectors
    from picoline.adapters.google.gcs import GcsBlobs, GcsInbox, read_object
    from picoline.adapters.google.identity import GoogleIdentity
    from picoline.adapters.google.pubsub import PubSubBus
    from picoline.adapters.http import is_loopback
    from picoline.adapters.local.blobs import FolderBlobs
    from picoline.adapters.local.bus import LocalBus
    from picoline.adapters.local.fulltext import SqliteFullText
    from picoline.adapters.local.store import SqliteStore
    from picoline.adapters.local.tokens import LocalTokens
    from picoline.adapters.local.vectors import SqliteVectors
    from picoline.adapters.mesh import MeshIndex
    from picoline.adapters.mesh.updating import update_from_files, update_from_nlm
    from picoline.adapters.models.gemini import GeminiModel, GeminiService
    from picoline.adapters.models.gemini_embeddings import GeminiEmbedder
    from picoline.adapters.models.onnx_embeddings import OnnxEmbedder, is_installed
    from picoline.adapters.models.openai_compatible import OpenAiCompatibleModel
    from picoline.adapters.pacing import Pacer, PubMedLane, RegistryLane
    from picoline.adapters.pdf import PyMuPdfReader
    from picoline.adapters.pdf.head_start import with_head_start
    from picoline.adapters.pdf.sample_protocol import sample_protocol
    from picoline.adapters.pubmed.client import Caller, Eutils, PubMed
    from picoline.adapters.registry.client import ClinicalTrialsRegistry
    from picoline.adapters.retrying import Retries
    from picoline.adapters.word import DocxReader
    from picoline.core.jobs.local_worker import LocalWorker
    from picoline.core.jobs.queue import JobQueue
    from picoline.core.jobs.record import ANNOUNCE, FORGET_FILE, Handler, Job, JobPolicy
    from picoline.core.jobs.runner import JobRunner
    from picoline.core.ports.blobs import MAX_FILE_BYTES, Blobs, Inbox
    from picoline.core.ports.bus import Bus
    from picoline.core.ports.embeddings import Embedder, Vectors
    from picoline.core.ports.fulltext import FullText
    from picoline.core.ports.identity import Identity
    from picoline.core.ports.literature import Literature, Where
    from picoline.core.ports.model import Model
    from picoline.core.ports.pages import PdfReader
    from picoline.core.ports.registry import Registry
    from picoline.core.ports.store import Store
    from picoline.core.ports.vocabulary import Vocabulary
    from picoline.core.ports.word import WordReader
    from picoline.core.projects import PURGE, Projects
    from picoline.core.storage import Record, Records
    from picoline.core.teams import Teams
    from picoline.criteria.extraction import Extractor, RulesExtractor
    from picoline.criteria.intake.abbreviations import SourceAbbreviations
    from picoline.criteria.intake.arrivals import Arrivals
    from picoline.criteria.intake.protocols import EXTRACT, REMAKE, Protocols, StoredBatch
    from picoline.criteria.logic.meanings import Meanings
    from picoline.criteria.model_step.extractor import ModelExtractor
    from picoline.criteria.pipeline import Pipeline
    from picoline.criteria.recipes import Recipes
    from picoline.criteria.remaking import Remaking
    from picoline.criteria.review.service import Reviews
    from picoline.criteria.service import CriteriaService
    from picoline.criteria.viewing import Viewer
    from picoline.define.advising import Adviser
    from picoline.define.chat import Chat
    from picoline.define.conversations import Conversations
    from picoline.define.engine import ChatEngine
    from picoline.define.model_step.engine import ModelEngine
    from picoline.define.rules.engine import RulesEngine
    from picoline.language.clinical import Clinical
    from picoline.language.concepts import Concepts
    from picoline.language.fidelity.names import Names
    from picoline.language.rendering import Language
    from picoline.language.translation import Translators
    from picoline.literature.library.by_meaning.finder import Finder, Keywords, Meaning
    from picoline.literature.library.by_meaning.indexing import Backlog, Indexer
    from picoline.literature.library.by_words.service import LibrarySearch
    from picoline.literature.library.service import Library
    from picoline.literature.research.agent import ResearchAgent, preview_plan
    from picoline.literature.research.conversation import ResearchConversations
    from picoline.literature.research.finding.finder import PaperFinder
    from picoline.literature.research.planning import Planner
    from picoline.literature.research.records import ResearchPlan
    from picoline.literature.research.replying import Replier
    from picoline.literature.research.translating.translator import AbstractTranslator
    from picoline.literature.runs.checks import Database, InLibrary, OnPubMed
    from picoline.literature.runs.citations import Citations
    from picoline.literature.runs.known_papers import KnownPaperSearch
    from picoline.literature.runs.search_log import SearchLogs
    from picoline.literature.runs.service import FullSearches
    from picoline.literature.runs.steps import SearchSteps
    from picoline.literature.runs.strategy_choice import Chooser
    from picoline.literature.suggesting import CitationSuggester
    from picoline.screening.exchange.service import Exchange
    from picoline.screening.full_texts import FullTexts
    from picoline.screening.learning import Learner
    from picoline.screening.ledger import Ledger
    from picoline.screening.reporting.service import Reporting
    from picoline.screening.service import Screening
    from picoline.screening.suggestions.service import Suggester
    from picoline.screening.suggestions.steps import SuggestionSteps
    from picoline.search.builder.builder import QueryBuilder
    from picoline.search.saved import Strategies
    from picoline.studied.amendments.changes import Amendments
    from picoline.studied.comparison.service import Comparer
    from picoline.studied.enrolled.service import RegistryNotes
    from picoline.studied.housekeeping import Housekeeping
    from picoline.studied.included import IncludedTrials
    from picoline.studied.linking.fetching import TrialFetcher, retire_earlier
    from picoline.studied.linking.registration_numbers import numbers_in
    from picoline.studied.linking.scanning import PaperScanner
    from picoline.studied.linking.service import LinkedTrials
    from picoline.studied.sample.registry import WithSampleTrials
    from picoline.studied.sample.service import SampleProject
    from picoline.studied.trials import Trials
    from picoline.wiring.index_watch import WatchedIndexes
    from picoline.wiring.purging import Purger
else:
    _HOMES = {
        imported.name: statement.module
        for statement in ast.parse(Path(__file__).read_bytes()).body[-1].body
        for imported in statement.names
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(_HOMES[name]), name)
