from dataclasses import replace
from datetime import UTC, datetime

import pytest

from picoline.core.errors import ServiceError
from picoline.core.ports.blobs import SignedUpload
from picoline.core.settings import CloudSettings
from picoline.criteria.intake.protocols import StoredBatch
from picoline.web import limits
from picoline.wiring import App
from tests.doubles.word import protocol_docx
from tests.web.conftest import CRITERIA


@pytest.fixture
def project(project_id):
    return f"/api/v1/projects/{project_id}"


def test_an_upload_is_queued_and_then_has_its_batch(client, project, upload, run_jobs):
    accepted = upload()
    path = f"{project}/protocols/{accepted.json['protocol_id']}"
    assert (accepted.status_code, accepted.json["status"]) == (202, "queued")
    assert client.get(path).json["batch"] is None
    run_jobs()
    done = client.get(path).json
    assert (done["status"], done["error"], done["batch"]["status"]) == ("done", None, "pending_review")
    assert [criterion["text"] for criterion in done["batch"]["criteria"]][-1] == "Pregnancy"
    assert upload(name="again.txt").json == {**accepted.json, "status": "done"}


def test_a_word_document_is_extracted_and_only_its_own_text_is_shown(client, project, upload, run_jobs):
    word, text = (upload(*file).json["protocol_id"] for file in ([protocol_docx(), "a.docx"], []))
    run_jobs()
    batch = client.get(f"{project}/protocols/{word}").json["batch"]
    assert (batch["source_kind"], batch["criteria"][0]["paragraphs"]) == ("word", [2])
    pages = f"{project.removeprefix('/api/v1')}/protocols"
    assert "Age at least 18 years" in client.get(f"{pages}/{word}/text").text
    assert client.get(f"{pages}/{text}/text").status_code == 422


def test_an_accepted_upload_is_already_stored(project_id, upload):
    protocol_id = upload().json["protocol_id"]
    restarted = App().protocols
    protocol = restarted.get(project_id, protocol_id)
    assert (restarted.current_job(protocol).status, restarted.content(protocol)) == ("queued", CRITERIA)


def test_an_upload_that_cannot_be_stored_is_not_accepted(app, upload, monkeypatch):
    def fail(*_):
        raise ServiceError("The database is down.")

    monkeypatch.setattr(app.store, "commit", fail)
    assert upload().status_code == 502


def test_only_a_failed_protocol_can_be_retried(client, project, upload, run_jobs):
    path = f"{project}/protocols/{upload(b'A shopping list.').json['protocol_id']}"
    assert client.post(f"{path}/retry").status_code == 409
    run_jobs()
    assert client.get(path).json["status"] == "failed"
    assert "criteria" in client.get(path).json["error"]
    assert client.post(f"{path}/retry").status_code == 202
    assert (client.get(path).json["status"], client.get(path).json["error"]) == ("queued", None)


def test_protocols_are_listed_newest_first_in_pages(client, project, upload):
    for name in "abc":
        upload(name.encode(), name)
    first = client.get(f"{project}/protocols?limit=2").json
    rest = client.get(f"{project}/protocols?page_token={first['next_page_token']}").json
    assert [protocol["file_name"] for protocol in first["protocols"] + rest["protocols"]] == ["c", "b", "a"]
    assert rest["next_page_token"] is None


def test_a_protocol_is_not_reached_through_another_project(client_of, upload):
    bob = client_of("bob")
    own = bob.post("/api/v1/projects", json={"name": "Bob's"}).json["id"]
    path = f"/api/v1/projects/{own}/protocols/{upload().json['protocol_id']}"
    replies = [bob.get(path), bob.get(f"{path}/file"), bob.post(f"{path}/retry")]
    assert [reply.json["detail"] for reply in replies] == ["Protocol not found"] * 3


@pytest.mark.parametrize(
    ("sent", "shown"),
    [("../../up.txt", "up.txt"), ("Příloha\u202e 1.html", "Příloha 1.html"), ("gs://bucket/", "unnamed")],
)
def test_a_files_name_is_only_text_and_its_bytes_come_back_as_a_download(
    client, project, upload, home, sent, shown
):
    path = f"{project}/protocols/{upload(b'<script></script>', sent).json['protocol_id']}"
    assert client.get(path).json["file_name"] == shown
    assert not list(home.parent.rglob(shown))
    original = client.get(f"{path}/file")
    assert (original.data, original.content_type) == (b"<script></script>", "application/octet-stream")
    assert original.headers["Content-Disposition"].startswith("attachment")


def test_an_empty_or_missing_file_is_refused(client, project, upload):
    for reply in (upload(b""), client.post(f"{project}/protocols", json={"file": "local://name"})):
        assert (reply.status_code, reply.json["detail"][:5]) == (422, "file:")
    assert client.get(f"{project}/protocols").json["protocols"] == []


def test_an_oversized_file_is_refused_from_its_stated_length(client, project):
    stated = {"CONTENT_LENGTH": str(201 * 1024**2), "CONTENT_TYPE": "multipart/form-data; boundary=b"}
    reply = client.post(f"{project}/protocols", environ_overrides=stated)
    assert (reply.status_code, reply.json["detail"]) == (413, "The file is too large: the limit is 200 MB.")


def test_in_the_cloud_an_oversized_file_is_pointed_to_the_signed_url(app, upload, monkeypatch):
    monkeypatch.setattr(limits, "CLOUD_MESSAGE_BYTES", 2 * 1024**2)
    assert upload().status_code == 202  # binds the local adapters before the settings change
    app.settings = replace(app.settings, cloud=CloudSettings(*"abcdef"))
    assert upload(b"x" * 2 * 1024**2).status_code == 202
    refused = upload(b"x" * (2 * 1024**2 + 1))
    assert refused.status_code == 413
    assert "/uploads" in refused.json["detail"]


class OneObjectInbox:
    bucket = "uploads"

    def sign_upload(self, name, *, content_type, max_bytes):
        self.name = name
        return SignedUpload("https://storage.example/put", {"Content-Type": content_type}, datetime.now(UTC))

    def read(self, name, generation, *, max_bytes):
        return CRITERIA


def test_a_signed_upload_waits_and_then_names_its_protocol(app, client, project):
    app.inbox = inbox = OneObjectInbox()
    target = client.post(f"{project}/uploads", json={"file_name": "../big.pdf"}).json
    path = f"{project}/uploads/{target['upload_id']}"
    assert (target["method"], target["headers"]) == ("PUT", {"Content-Type": "application/pdf"})
    assert client.get(path).json["status"] == "waiting"

    app.arrivals.receive(inbox.bucket, inbox.name, "1")
    protocol_id = client.get(path).json["protocol_id"]
    assert client.get(f"{project}/protocols/{protocol_id}").json["file_name"] == "big.pdf"
    [arrival] = client.get(f"{project}/arrivals").json["arrivals"]
    assert (arrival["status"], arrival["protocol_id"]) == ("registered", protocol_id)


def test_a_server_without_a_bucket_says_to_use_multipart(client, project):
    reply = client.post(f"{project}/uploads", json={"file_name": "big.pdf"})
    assert reply.status_code == 409
    assert "multipart" in reply.json["detail"]


def test_a_protocol_that_an_earlier_version_read_can_be_read_again_once(
    app, client, project_id, upload, run_jobs
):
    address = f"/api/v1/projects/{project_id}/protocols/{upload().json['protocol_id']}"
    run_jobs()
    earlier = app.records.get(StoredBatch, project_id, client.get(address).json["batch_id"])
    app.records.commit(earlier.model_copy(update={"recipe": "an earlier version's"}))

    assert client.post(f"{address}/retry").status_code == 202
    run_jobs()

    assert client.get(address).json["batch_id"] not in (None, earlier.id)
    assert client.get(f"/api/v1/projects/{project_id}/batches/{earlier.id}").status_code == 200
    assert client.post(f"{address}/retry").status_code == 409
