import pytest

from picoline.criteria.intake.protocols import Provenance, StoredBatch, Upload
from tests.doubles.batches import small_batch


@pytest.fixture
def url(app, project_id):
    app.records.commit(StoredBatch(space=project_id, id="batch", batch=small_batch(), recipe="r"))
    return f"/api/v1/projects/{project_id}/batches/batch"


def test_a_review_from_first_decision_to_reopening(client, url):
    replies = [
        client.post(f"{url}/criteria/i1/approve", json={"revision": 0}),
        client.patch(f"{url}/criteria/i1a", json={"revision": 0, "text": "Urate > 7 mg/dL"}),
        client.post(f"{url}/criteria/e2/reject", json={"revision": 0, "note": "A footnote"}),
        client.post(f"{url}/criteria/i1/undo", json={"revision": 1}),
        client.post(f"{url}/criteria", json={"revision": 3, "after_id": "e2", "text": "Dialysis"}),
        client.post(f"{url}/approve", json={"revision": 5}),
        client.post(f"{url}/approve", json={"revision": 5, "approve_rest": True}),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 200, 201, 409, 200]
    batch = client.get(url).json
    assert (batch["status"], batch["review"]["approved_by"]) == ("approved", "ada")
    assert [c["text"] for c in batch["criteria"]][1:] == ["Urate > 7 mg/dL", "Tophi", "Dialysis"]
    assert client.post(f"{url}/reopen", json={"revision": 6}).json["review"]["approved_by"] is None

    first = client.get(f"{url}/history?limit=4").json
    second = client.get(f"{url}/history?limit=4&page_token={first['next_page_token']}").json
    assert [entry["revision"] for entry in first["history"] + second["history"]] == [7, 6, 5, 4, 3, 2, 1]
    assert second["next_page_token"] is None


def test_a_stale_write_is_told_who_came_first_and_when(client, url):
    at = client.post(f"{url}/criteria/i1/approve", json={"revision": 0}).json["criterion"]["review"]["at"]
    reply = client.post(f"{url}/criteria/i1/reject", json={"revision": 0})
    assert reply.status_code == 409
    assert f"by ada on {at[:10]} {at[11:19]} UTC" in reply.json["detail"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"text": "Gout"}, "revision"),
        ({"revision": 0, "text": "  "}, "text"),
        ({"revision": 0, "txet": "Gout"}, "txet"),
        ({"revision": 0, "by": "bo", "text": "Gout"}, "by"),
        ({"revision": 0, "conditions": ["if male"]}, "conditions"),
    ],
)
def test_a_bad_edit_names_its_field(client, url, body, field):
    reply = client.patch(f"{url}/criteria/i1", json=body)
    assert reply.status_code == 422
    assert field in reply.json["detail"]


def test_what_does_not_exist_is_not_found(client, url):
    assert client.post(f"{url}/criteria/nope/approve", json={"revision": 0}).status_code == 404
    assert client.get(f"{url}x/history").status_code == 404


def test_the_comparison_and_the_patient_check_use_an_edit_and_name_it(app, client, project_id):
    text = "Inclusion criteria\n1. Platelets ≥ 100 × 10^9/L\nExclusion criteria\n1. eGFR < 30\n2. Gout\n"
    project = f"/api/v1/projects/{project_id}"
    old, new = (
        app.criteria.extract(project_id, Upload(each.encode(), Provenance(name="trial.txt")))
        for each in (text, text + "3. Asthma\n")
    )
    platelets, kidneys, gout = (f"{project}/batches/{old.batch_id}/criteria/{c.id}" for c in old.criteria)
    lower = old.criteria[0].numeric_thresholds[0].model_dump() | {"value": 70}
    reply = client.patch(platelets, json={"revision": 0, "numeric_thresholds": [lower]})
    assert reply.json["criterion"]["meaning"]["logic"]["by"] == "reviewer"
    client.patch(kidneys, json={"revision": 0, "numeric_thresholds": []})
    client.patch(gout, json={"revision": 0, "reading_wrong": True})
    client.post(f"{platelets}/approve", json={"revision": 1})
    client.post(f"{project}/batches/{old.batch_id}/diff/{new.batch_id}/carry-reviews")

    for batch in (old, new):
        chosen = {"protocol_ids": [batch.protocol_id]}
        table = client.post(f"{project}/comparison", json={**chosen, "about": ["platelets"]}).json
        cells = {row["topic"].lower(): row["cells"][0] for row in table["rows"]}
        assert (cells["platelets"]["range"]["low"], cells["platelets"]["read_by"]) == (70, "reviewer")
        assert cells["kidney function"]["verdict"] == "not_stated"
        labs = [{"name": "platelets", "value": 80, "unit": "×10^9/L"}, {"name": "eGFR", "value": 20}]
        patient = {"labs": labs, "conditions": ["gout"]}
        check = client.post(f"{project}/eligibility", json={**chosen, "patient": patient}).json
        (trial,) = check["trials"]
        assert [row["status"] for row in trial["criteria"][:3]] == ["met", "not_met", "unknown"]
        assert trial["criteria"][0]["read_by"] == "reviewer"
        for result in (table, check):
            told = " ".join(result["warnings"])
            assert all(f"Reviewer ada {did}" in told for did in ("changed", "dropped “eGFR < 30”", "marked"))
