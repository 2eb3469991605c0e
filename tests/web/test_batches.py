import subprocess
import sys

import pymupdf
import pytest

from picoline.criteria.intake.protocols import Provenance, StoredBatch, Upload
from tests.doubles.batches import small_batch
from tests.doubles.documents import protocol_pdf


@pytest.fixture
def store(app, project_id):
    def stored(batch_id="batch", **changes):
        batch = small_batch(batch_id=batch_id, **changes)
        app.records.commit(StoredBatch(space=project_id, id=batch_id, batch=batch, recipe="r"))
        return f"/api/v1/projects/{project_id}/batches/{batch_id}"

    return stored


def test_the_list_is_paged_newest_first_and_shows_progress(client, project_id, store):
    store("old")
    url = store("new", created_at="2026-01-01T00:00:00Z")
    client.post(f"{url}/criteria/e2/reject", json={"revision": 0})
    path = f"/api/v1/projects/{project_id}/batches?limit=1"
    first = client.get(path).json
    [new], [old] = (
        first["batches"],
        client.get(f"{path}&page_token={first['next_page_token']}").json["batches"],
    )
    assert (new["criteria_count"], new["review"]["counts"]) == (3, {"pending": 3, "rejected": 1})
    assert (old["batch_id"], old["criteria_count"]) == ("old", 4)
    assert "criteria" not in old


def test_paging_criteria_skips_none_when_one_is_rejected_meanwhile(client, store):
    url = store()
    first = client.get(f"{url}/criteria?limit=2").json
    client.post(f"{url}/criteria/i1a/reject", json={"revision": 0})
    second = client.get(f"{url}/criteria?limit=2&page_token={first['next_page_token']}").json
    assert ([c["id"] for c in second["criteria"]], second["next_page_token"]) == (["i1b", "e2"], None)
    assert [c["id"] for c in client.get(f"{url}/criteria").json["criteria"]] == ["i1", "i1b", "e2"]
    assert [c["id"] for c in client.get(f"{url}/criteria?decision=rejected").json["criteria"]] == ["i1a"]


@pytest.mark.parametrize(("form", "start"), [("json", b"{"), ("csv", b"\xef\xbb\xbf"), ("xlsx", b"PK")])
def test_an_export_has_a_safe_name(client, store, form, start):
    url = store(source='../a"b\r\nc;\u202e.pdf')
    reply = client.get(f"{url}/export?format={form}")
    assert reply.data.startswith(start)
    assert reply.headers["Content-Disposition"] == f"attachment; filename=a-b-c-criteria.{form}"


@pytest.mark.parametrize(("form", "media"), [("fhir", "application/fhir+json"), ("usdm", "application/json")])
def test_a_standard_export_is_of_the_batch_as_reviewed(client, store, form, media):
    url = store()
    assert "Urate ≥ 6.8" in client.get(f"{url}/export?format={form}").text
    client.post(f"{url}/criteria/i1a/reject", json={"revision": 0})
    reply = client.get(f"{url}/export?format={form}")
    assert "Tophi" in reply.text
    assert "Urate" not in reply.text
    assert reply.mimetype == media
    assert reply.headers["Content-Disposition"] == f"attachment; filename=gout-criteria.{form}.json"


def test_only_a_pdf_can_be_highlighted(client, store):
    assert client.get(f"{store(source_kind='text')}/export?format=pdf").status_code == 422


def test_the_highlighted_pdf_carries_the_review(app, client, project_id):
    batch = app.criteria.extract(project_id, Upload(protocol_pdf(), Provenance(name="protocol.pdf")))
    url = f"/api/v1/projects/{project_id}/batches/{batch.batch_id}"
    client.post(f"{url}/criteria/{batch.criteria[0].id}/reject", json={"revision": 0})
    with pymupdf.open(stream=client.get(f"{url}/export?format=pdf").data) as document:
        notes = [mark.info["content"] for page in document for mark in page.annots()]
    assert notes[0].startswith("[REJECTED]")
    assert "Rejected by ada" in notes[0]


def test_the_routes_load_nothing_heavy():
    code = "import sys, picoline.web.routes.batches, picoline.web.routes.reviews; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "picoline.criteria.review" in loaded.split()
    assert not {"pymupdf", "xlsxwriter", "picoline.criteria.rules"} & set(loaded.split())
