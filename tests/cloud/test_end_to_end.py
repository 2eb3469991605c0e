"""The three functions as separate processes on the emulators, used as a customer would use them."""

import time
import uuid

import pytest

from picoline.core.ports.store import GLOBAL
from picoline.criteria.intake.arrivals import Arrival
from picoline.criteria.intake.protocols import Provenance, StoredBatch, Upload
from picoline.wiring import App
from tests.doubles.bus import RecordingBus
from tools.local_cloud.cloud import LocalCloud
from tools.local_cloud.project import DEAD_LETTER_TOPIC, EVENTS_TOPIC, JOBS_TOPIC, call
from tools.local_cloud.sign_in import SignIn

TEXT = "Inclusion Criteria:\n1. Age ≥ 18 years\n2. Active gout\nExclusion Criteria:\n1. Pregnancy\n".encode()
CRITERIA = ["Age ≥ 18 years", "Active gout", "Pregnancy"]


@pytest.fixture(scope="module")
def cloud(emulators):
    no_model = dict.fromkeys(("GEMINI_API_KEY", "PICOLINE_MODEL_URL", "PICOLINE_VERTEX_PROJECT"), "")
    quick = {"PICOLINE_JOB_BACKOFF_SECONDS": "1"}
    with LocalCloud(no_model | quick, emulators=emulators, sweep_seconds=1) as cloud:
        yield cloud


@pytest.fixture
def app(cloud, monkeypatch):
    """A direct view of what the functions stored."""
    for name, value in cloud.environment.items():
        monkeypatch.setenv(name, value)
    return App()


@pytest.fixture
def project(cloud):
    return api(cloud, "POST", "/projects", json={"name": "Gout"})["id"]


def api(cloud, method, path, **options):
    headers = {"Authorization": f"Bearer {cloud.token()}"}
    reply = call(method, f"{cloud.api.url}/api/v1{path}", headers=headers, **options)
    assert reply.ok, reply.text
    return reply.json()


def eventually(cloud, look):
    deadline = time.monotonic() + 90
    while not (found := look()):
        cloud.check()
        assert time.monotonic() < deadline, cloud.ingest.log.read_text() + cloud.worker.log.read_text()
        time.sleep(0.1)
    return found


def finished(cloud, project):
    def look():
        protocols = api(cloud, "GET", f"/projects/{project}/protocols")["protocols"]
        return [each for each in protocols if each["status"] in ("done", "failed")]

    [protocol] = eventually(cloud, look)
    return api(cloud, "GET", f"/projects/{project}/protocols/{protocol['protocol_id']}")


def texts(protocol):
    return [criterion["text"] for criterion in protocol["batch"]["criteria"]]


def test_a_pdf_in_the_bucket_becomes_a_batch_in_firestore_and_is_announced(cloud, app, project):
    cloud.project.upload(f"{project}/protocol.pdf", app.sample_protocol())
    protocol = finished(cloud, project)

    [stored] = app.records.all(StoredBatch, project)
    batch = stored.batch
    assert (batch.status, batch.source_kind) == ("pending_review", "pdf")
    assert {criterion.criteria_type for criterion in batch.criteria} == {"inclusion", "exclusion"}
    assert texts(protocol) == [criterion.text for criterion in batch.criteria]

    def announced():
        return [each for each in cloud.project.pull(EVENTS_TOPIC) if each.body["batch_id"] == batch.batch_id]

    event = eventually(cloud, announced)[0]
    assert event.attributes["event"] == "CriteriaExtracted"
    assert event.body == {
        "batch_id": batch.batch_id,
        "protocol_id": protocol["protocol_id"],
        "criteria_ids": [criterion.id for criterion in batch.criteria],
        "criteria_count": len(batch.criteria),
    }


def test_a_file_put_at_a_signed_url_is_extracted(cloud, project):
    target = api(cloud, "POST", f"/projects/{project}/uploads", json={"file_name": "gout.txt"})
    assert call("PUT", target["url"], headers=target["headers"], data=TEXT).ok
    protocol = finished(cloud, project)
    assert (protocol["file_name"], texts(protocol)) == ("gout.txt", CRITERIA)
    path = f"/projects/{project}/uploads/{target['upload_id']}"
    assert eventually(cloud, lambda: api(cloud, "GET", path)["protocol_id"]) == protocol["protocol_id"]


def test_a_multipart_upload_is_extracted(cloud, project):
    api(cloud, "POST", f"/projects/{project}/protocols", files={"file": ("gout.txt", TEXT)})
    assert texts(finished(cloud, project)) == CRITERIA


def test_a_stray_object_is_recorded_with_a_reason(cloud, app):
    name = f"{uuid.uuid4()}/protocol.txt"
    cloud.project.upload(name, TEXT)
    [arrival] = eventually(cloud, lambda: [a for a in app.records.all(Arrival, GLOBAL) if a.name == name])
    assert (arrival.status, arrival.protocol_id) == ("rejected", None)
    assert "not a project's id" in arrival.reason


def test_a_job_whose_message_was_lost_is_found_by_the_scheduled_sweep(cloud, app, project):
    app.bus = RecordingBus()
    app.protocols.register(project, Upload(TEXT, Provenance(name="gout.txt")))
    assert texts(finished(cloud, project)) == CRITERIA


def test_the_api_checks_tokens_and_the_allowed_addresses(cloud):
    def status(token):
        return call("GET", f"{cloud.api.url}/api/v1/projects", headers={"Authorization": f"Bearer {token}"})

    with SignIn(cloud.project.id) as other_key:
        tokens = [cloud.token(), other_key.token("you@example.org"), cloud.token("you@example.com")]
    assert [status(token).status_code for token in tokens] == [200, 401, 403]


def test_a_message_that_the_worker_keeps_refusing_ends_as_a_dead_letter(cloud):
    cloud.project.publish(JOBS_TOPIC, {"unknown": 1})
    assert eventually(cloud, lambda: cloud.project.pull(DEAD_LETTER_TOPIC))[0].body == {"unknown": 1}
