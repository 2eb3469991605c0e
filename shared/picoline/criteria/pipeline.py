"""The extraction job: ingest the stored file, extract and parse its criteria, queue them for review."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from picoline.core.errors import InputError
from picoline.core.jobs.record import Job, announcement
from picoline.core.messages import _
from picoline.core.ports.blobs import Blobs
from picoline.core.ports.model import ModelUnavailableError
from picoline.core.ports.pages import PdfReader
from picoline.core.ports.word import WordReader
from picoline.core.storage import Record, now
from picoline.criteria.annotating import RULES
from picoline.criteria.extraction import Extractor, Reading
from picoline.criteria.intake.description import Description, describe
from picoline.criteria.intake.page_cache import open_cached
from picoline.criteria.intake.protocols import Protocol, Protocols, StoredBatch
from picoline.criteria.intake.word import WordDocument, is_word
from picoline.criteria.recipes import Recipes
from picoline.criteria.records import (
    Batch,
    CriteriaExtracted,
    Item,
    ProtocolUploaded,
    RegistryLimits,
    SourceKind,
)


@dataclass(frozen=True)
class _Source:
    kind: SourceKind
    reading: Reading
    registry_limits: RegistryLimits | None = None
    warnings: Sequence[str] = ()
    warnings_about: Callable[[Sequence[Item]], list[str]] = lambda _items: []


@dataclass(frozen=True)
class Pipeline:
    protocols: Protocols
    blobs: Blobs
    pdf: PdfReader
    word: WordReader
    extractor: Extractor
    ocr_seconds: float = math.inf
    """How long one attempt may go on reading scanned pages."""

    def run(self, job: Job) -> Sequence[Record]:
        event = ProtocolUploaded.model_validate(job.payload)
        protocol = self.protocols.get(job.space, event.protocol_id)
        with self._ingest(protocol) as source:
            extraction = self.extractor.extract(source.reading)
            description = source.reading.description
            abbreviations, unread_scans = source.reading.abbreviations(extraction.criteria)
        batch = Batch(
            batch_id=job.id,
            protocol_id=protocol.id,
            title=protocol.provenance.title or description.title or event.title,
            nct=protocol.provenance.nct or description.nct,
            protocol_summary=extraction.summary,
            extraction_model=extraction.engine,
            source=protocol.provenance.name,
            source_kind=source.kind,
            created_at=now(),
            token_usage=extraction.usage,
            registry_limits=source.registry_limits,
            abbreviations=abbreviations,
            warnings=[
                *protocol.provenance.warnings,
                *source.warnings,
                *extraction.warnings,
                *unread_scans,
                *source.warnings_about(extraction.criteria),
            ],
            criteria=extraction.criteria,
        )
        return self._queue_for_review(job.space, batch)

    def would_remake(self, stored: StoredBatch) -> bool:
        """Whether the code or the engine has changed since."""
        try:
            engine = self.extractor.annotator.name
        except ModelUnavailableError:
            # A model that is down cannot better its own earlier work. Over the rules', its outage is stated.
            engine = stored.batch.extraction_model
            if engine == RULES:
                return True
        return stored.recipe != self._recipe(engine)

    def _recipe(self, engine: str) -> str:
        return Recipes(self.pdf, self.word).of(engine)

    @contextmanager
    def _ingest(self, protocol: Protocol) -> Iterator[_Source]:
        content = self.protocols.content(protocol)
        if is_word(content, protocol.provenance.name):
            text = self.word.read(content)
            word = WordDocument(text)
            reading = Reading(word, describe(word), notes_of=word.notes_of)
            yield _Source("word", reading, None, text.warnings, word.note_warnings)
        elif is_pdf(content, protocol.provenance.name):
            with open_cached(
                content, protocol.sha256, self.pdf, self.blobs, ocr_seconds=self.ocr_seconds
            ) as document:
                yield _Source("pdf", Reading(document, describe(document)))
        else:
            yield _read_text(content, protocol.provenance.name)

    def _queue_for_review(self, project_id: str, batch: Batch) -> Sequence[Record]:
        event = CriteriaExtracted(
            batch_id=batch.batch_id,
            protocol_id=batch.protocol_id,
            criteria_ids=[criterion.id for criterion in batch.criteria],
            criteria_count=len(batch.criteria),
        )
        stored = StoredBatch(
            space=project_id, id=batch.batch_id, batch=batch, recipe=self._recipe(batch.extraction_model)
        )
        return [stored, announcement(project_id, event, cause=batch.batch_id)]


def is_pdf(content: bytes, name: str) -> bool:
    """A file named as a PDF is held to it, so a saved error page is refused and not read as text."""
    return b"%PDF-" in content[:1024] or name.lower().endswith(".pdf")


def _read_text(content: bytes, name: str) -> _Source:
    from picoline.core.files.decoding import IN_ENGLISH, decode_text
    from picoline.criteria.intake.registry import read_record
    from picoline.criteria.intake.text import TextDocument

    decoded = decode_text(content, IN_ENGLISH)
    text = decoded.text
    if not (name.lower().endswith(".json") or text.lstrip().startswith("{")):
        document = TextDocument(text)
        return _Source(
            "text", Reading(document, describe(document)), warnings=decoded.warnings + document.warnings
        )
    try:
        record = json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(_("The file is not valid JSON: {cause}.", cause=error)) from error
    entry = read_record(record)
    description = Description(title=entry.title, nct=entry.nct, summary=entry.summary, passages=entry.summary)
    limits = RegistryLimits(minimum_age=entry.minimum_age, maximum_age=entry.maximum_age, sex=entry.sex)
    return _Source(
        "registry", Reading(entry.document, description, known_criteria=True), limits, decoded.warnings
    )
