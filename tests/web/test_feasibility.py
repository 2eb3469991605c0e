import io
import logging
import tempfile
import threading

import httpx
import pytest

from picoline.studied.feasibility import patients
from picoline.web.server import listen

HEADINGS = b"id,age,sex,conditions,Haemoglobin (g/dL)\n"
ROWS = b"quillwort,71,F,quillwort fever,8.31417\nquillwort,40,quillwort,,quillwort\n"


@pytest.fixture
def url(project_id, upload, run_jobs):
    upload()
    run_jobs()
    return f"/api/v1/projects/{project_id}/feasibility"


def send(client, url, content=HEADINGS + ROWS):
    return client.post(url, data={"file": (io.BytesIO(content), "patients.csv")})


def test_rows_are_counted_but_never_stored_logged_or_given_to_a_model(
    app, client, url, home, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(type(app), "model", property(lambda _: pytest.fail("A model was asked for.")))
    counted = send(client, url)
    (trial,) = counted.json["trials"]
    assert (trial["eligible"], trial["ineligible"], trial["unknown"]) == (0, 1, 1)
    assert [(c["rules_out"], c["only_reason"]) for c in trial["criteria"]] == [(0, 0), (1, 1), (0, 0)]
    refused = send(client, url, ROWS)

    def fail(_people, text, *_args, **_kwargs):
        raise ValueError(text)

    monkeypatch.setattr(patients, "add_fact", fail)
    failed = send(client, url)
    assert (refused.status_code, failed.status_code, "ValueError" in caplog.text) == (422, 500, True)
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"Haemoglobin" in stored
    for secret in ("quillwort", "8.31417"):
        assert secret.encode() not in stored
        assert secret not in caplog.text + counted.text + refused.text + failed.text


def test_a_large_file_reaches_no_temporary_file(app, site, url, monkeypatch):
    server = listen(site, 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    monkeypatch.setattr(tempfile, "_mkstemp_inner", None)
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    try:
        reply = httpx.post(
            f"http://127.0.0.1:{server.effective_port}{url}",
            files={"file": HEADINGS + b"1,71,F,hypertension; type 2 diabetes; gout,8.5\n" * 20_000},
            headers={"Authorization": f"Bearer {app.local_tokens.mint('ada')}"},
            timeout=60,
            trust_env=False,
        )
    finally:
        server.trigger.pull_trigger(server.close)
        thread.join(10)
    assert reply.json()["trials"][0]["ineligible"] == 20_000


def test_only_the_chosen_protocols_are_counted(client, url, upload, run_jobs):
    other = upload(b"Inclusion Criteria:\n1. Age 65 years or older\n", "old.txt").json["protocol_id"]
    run_jobs()
    (trial,) = send(client, f"{url}?protocol_ids={other}").json["trials"]
    assert (trial["trial"], trial["eligible"], trial["ineligible"]) == ("old.txt", 1, 1)
    assert send(client, f"{url}?protocol_ids=nothing").status_code == 404
