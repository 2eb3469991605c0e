import logging

from picoline.studied.patient import check

LAB = {"name": "haemoglobin", "value": 8.31417, "unit": "g/dL"}
PATIENT = {"age": 71, "labs": [LAB], "conditions": ["quillwort fever"]}


def test_facts_are_answered_but_never_stored_or_logged(
    client, project_id, upload, run_jobs, home, caplog, monkeypatch
):
    upload()
    run_jobs()
    caplog.set_level(logging.DEBUG)
    url = f"/api/v1/projects/{project_id}/eligibility"

    reply = client.post(url, json={"patient": PATIENT}).json
    assert reply["trials"][0]["outcome"] == "ineligible"
    assert "8.31417" in reply["trials"][0]["reason"]
    assert "not a clinical decision" in reply["notice"]
    assert client.post(url, json={"patient": PATIENT | {"sex": "quillwort"}}).status_code == 422
    assert client.post(url, json={"patient": PATIENT | {"without": ["quillwort fever"]}}).status_code == 422

    def fail(patient, _clinical):
        raise ValueError(repr(patient))

    monkeypatch.setattr(check, "PatientFacts", fail)
    failed = client.post(url, json={"patient": PATIENT})
    assert failed.status_code == 500
    assert caplog.records

    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"Haemoglobin" in stored
    for secret in ("quillwort", "8.31417"):
        assert secret.encode() not in stored
        assert secret not in caplog.text + failed.text


def test_facts_cannot_travel_in_an_address(client, project_id):
    assert client.get(f"/api/v1/projects/{project_id}/eligibility?age=71").status_code == 405
