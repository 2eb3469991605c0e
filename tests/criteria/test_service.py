import json

import pytest

from picoline.core.errors import NoCriteriaError, NotFoundError, ServiceError
from picoline.core.jobs.record import Job
from picoline.criteria.intake.protocols import Provenance, StoredBatch, Upload
from picoline.wiring import App
from tests.doubles.bus import RecordingBus
from tests.doubles.documents import pdf_of, protocol_pdf, registry_record

UPLOAD = Upload(protocol_pdf(), Provenance(name="protocol.pdf"))


@pytest.fixture
def app():
    app = App()
    app.bus = RecordingBus()
    return app


def batches(app, project="p"):
    return list(app.records.all(StoredBatch, project))


def test_registering_emits_protocol_uploaded_once_for_the_same_bytes(app):
    protocol = app.protocols.register("p", UPLOAD)
    again = app.protocols.register("p", Upload(UPLOAD.content, Provenance(name="copy.pdf")))
    [job] = app.records.all(Job, "p")
    assert again.id == protocol.id != app.protocols.register("other", UPLOAD).id
    assert job.payload == {"protocol_id": protocol.id, "file_uri": protocol.file_uri, "title": "protocol"}
    assert app.blobs.get(protocol.file_uri) == UPLOAD.content


def test_the_batch_its_event_and_done_are_one_commit(app, monkeypatch):
    protocol = app.protocols.register("p", UPLOAD)
    commits, commit = [], app.store.commit
    monkeypatch.setattr(
        app.store, "commit", lambda puts, deletes: commits.append(puts) or commit(puts, deletes)
    )
    app.runner.run(protocol.job_ref)
    done, stored, event = (json.loads(row.body) for row in commits[-1])
    assert (done["status"], stored["batch"]["status"]) == ("done", "pending_review")
    assert event["payload"]["event"] == "CriteriaExtracted"


def test_criteria_extracted_names_the_batch_and_its_criteria(app):
    batch = app.criteria.extract("p", UPLOAD)
    [(event, body)] = app.bus.announced
    assert event == "CriteriaExtracted"
    assert json.loads(body) == {
        "batch_id": batch.batch_id,
        "protocol_id": batch.protocol_id,
        "criteria_ids": [criterion.id for criterion in batch.criteria],
        "criteria_count": 4,
    }


def test_the_same_file_gives_the_same_batch_until_asked_again(app):
    first = app.criteria.extract("p", UPLOAD)
    assert app.criteria.extract("p", UPLOAD) == first
    assert app.criteria.extract("p", UPLOAD, again=True).batch_id != first.batch_id
    assert batches(app)[1].batch == first


def test_a_batch_made_by_older_rules_is_not_reused(app, monkeypatch):
    first = app.criteria.extract("p", UPLOAD)
    monkeypatch.setattr("picoline.criteria.recipes.code_fingerprint", lambda: "newer")
    assert app.criteria.extract("p", UPLOAD).batch_id != first.batch_id


def test_pages_are_parsed_once_for_the_same_content(app, monkeypatch):
    first = app.criteria.extract("p", UPLOAD)
    monkeypatch.setattr(type(app.pdf), "open", lambda *_: pytest.fail("The PDF was opened again."))
    assert app.criteria.extract("other", UPLOAD).criteria == first.criteria


def test_a_damaged_page_cache_is_rebuilt(app, home):
    first = app.criteria.extract("p", UPLOAD)
    [cached] = home.rglob("*.json.gz")
    cached.write_bytes(cached.read_bytes()[:40])
    assert app.criteria.extract("other", UPLOAD).criteria == first.criteria


def test_a_pdf_without_criteria_leaves_a_failed_job_and_no_batch(app):
    with pytest.raises(NoCriteriaError):
        app.criteria.extract("p", Upload(pdf_of("Minutes of the meeting"), Provenance(name="minutes.pdf")))
    assert [job.status for job in app.records.all(Job, "p")] == ["failed"]
    assert batches(app) == []


class OneTrial:
    def __init__(self, document):
        self._document = document

    def study(self, nct):
        return registry_record(nct, posted=self._document is not None)

    def document(self, nct, filename):
        if isinstance(self._document, Exception):
            raise self._document
        return self._document


def test_a_trials_posted_protocol_is_preferred_to_its_registry_text(app):
    app.registry = OneTrial(protocol_pdf())
    batch = app.criteria.extract_trial("p", "nct00000001")
    assert (batch.source_kind, batch.nct, batch.title) == ("pdf", "NCT00000001", "A Trial of Rest")


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (None, "No protocol is posted"),
        (pdf_of("Signatures"), "could not be used"),
        (NotFoundError("Gone."), "Gone."),
    ],
    ids=["none", "no criteria", "gone"],
)
def test_the_registry_text_stands_in_with_the_reason(app, document, reason):
    app.registry = OneTrial(document)
    batch = app.criteria.extract_trial("p", "NCT00000001")
    assert [criterion.text for criterion in batch.criteria] == ["Age >= 21 years", "Asthma"]
    assert reason in batch.warnings[0]


def test_an_outage_is_not_taken_for_a_trial_without_a_protocol(app):
    app.registry = OneTrial(ServiceError("down"))
    with pytest.raises(ServiceError):
        app.criteria.extract_trial("p", "NCT00000001")
