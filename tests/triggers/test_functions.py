"""Both functions as functions-framework loads them."""

import json
import logging
import subprocess
import sys

import functions_framework
import pytest

from picoline.core.errors import InputError, ServiceError
from picoline.core.jobs.record import Job
from picoline.core.logs import configure_json_logs, log_context, trace_from
from picoline.wiring import App
from tests.doubles.bus import RecordingBus
from tests.doubles.documents import criteria_text
from tests.doubles.inbox import FolderInbox
from tests.doubles.pushes import push
from tests.doubles.scripted_model import ScriptedModel
from tests.reference import ROOT

TRACE = "0af7651916cd43dd8448eb211c80319c"
FINALIZED = {
    "ce-specversion": "1.0",
    "ce-id": "1",
    "ce-type": "google.cloud.storage.object.v1.finalized",
    "ce-source": "//storage.googleapis.com/projects/_/buckets/uploads",
    "traceparent": f"00-{TRACE}-b7ad6b7169203331-01",
}


@pytest.fixture(autouse=True)
def logging_restored(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    levels = {logger: logger.level for logger in (logging.root, logging.getLogger("picoline"))}
    yield
    logging.captureWarnings(False)
    for logger, level in levels.items():
        logger.setLevel(level)


class Functions:
    def __init__(self, home, monkeypatch):
        self.app = app = App()
        app.inbox, app.bus = FolderInbox(home), RecordingBus()
        monkeypatch.setattr("picoline.triggers.App", lambda: app)
        monkeypatch.setattr(sys, "path", list(sys.path))
        self._ingest, self._worker = (
            functions_framework.create_app(name, str(ROOT / "functions" / name / "main.py")).test_client()
            for name in ("ingest", "worker")
        )
        self.project = app.projects.create("ann", "Trial", "PICO", {})

    def ingest(self, data):
        return self._ingest.post("/", json=data, headers=FINALIZED).status_code

    def drop(self):
        return self.ingest(self.app.inbox.upload(f"{self.project.id}/a.txt", criteria_text().encode()))

    def work(self, body=None):
        return self._worker.post("/", json=body or push(self.app.bus.published[-1]._asdict())).status_code


@pytest.fixture
def functions(home, monkeypatch, logging_restored):
    return Functions(home, monkeypatch)


def logged(capsys):
    text = capsys.readouterr().err
    return text, [json.loads(line) for line in text.splitlines()]


def test_a_dropped_file_is_extracted_and_announced(functions):
    assert [functions.drop(), functions.work(), functions.work()] == [200, 204, 204]
    ((event, body),) = functions.app.bus.announced
    assert (event, json.loads(body)["criteria_count"]) == ("CriteriaExtracted", 4)


def test_ingest_asks_again_only_in_an_outage(functions):
    assert [functions.ingest({"bucket": "uploads", "name": "stray"}), functions.ingest({})] == [200, 200]
    functions.app.inbox.down = True
    assert functions.drop() == 500


def test_failed_waiting_and_unknown_jobs_never_become_dead_letters(functions):
    functions.app.model = ScriptedModel(ServiceError("down"))
    functions.drop()
    unknown = push({"space": "p", "id": "gone"})
    assert [functions.work(), functions.work(), functions.work(unknown)] == [204, 204, 204]
    job = functions.app.records.get(Job, *functions.app.bus.published[0])
    assert (job.status, job.attempts) == ("queued", 1)


@pytest.mark.parametrize(
    "body",
    [
        [1],
        {"message": {}},
        {"message": {"data": "é"}},
        push({"sweep": False}),
        push({"space": "a/b", "id": "c"}),
    ],
)
def test_a_malformed_message_is_refused_so_that_an_operator_sees_it(functions, body):
    assert functions.work(body) == 400


def test_a_store_outage_has_the_message_sent_again(functions, monkeypatch):
    def down(*arguments, **options):
        raise ServiceError("down")

    assert functions.work(push({"sweep": True})) == 204
    monkeypatch.setattr(functions.app.store, "due", down)
    assert functions.work(push({"sweep": True})) == 503


def test_a_bug_is_logged_with_its_job_trace_and_place_but_not_its_words(functions, capsys):
    functions.app.model = ScriptedModel(lambda request: ValueError(request.turns[-1].text))
    functions.drop()
    configure_json_logs("cloud")
    functions.work()
    text, (entry,) = logged(capsys)
    assert (entry["severity"], entry["job_id"]) == ("WARNING", functions.app.bus.published[0].id)
    assert entry["logging.googleapis.com/trace"] == f"projects/cloud/traces/{TRACE}"
    assert "in generate\nValueError" in entry["stack_trace"]
    assert "Hemoglobin" not in text


def test_libraries_causes_and_arguments_give_no_secret_away(capsys):
    configure_json_logs("cloud")
    logging.getLogger("httpx").info("GET https://example.org/?key=SECRET")
    logging.getLogger("urllib3").warning("Retrying %s", "/?key=SECRET")
    ours = logging.getLogger("picoline.test")
    with log_context(job_id="j"):
        ours.warning("Failed: %s, %s", KeyError("SECRET"), InputError("SECRET"))
        try:
            raise ServiceError("The model is down.") from OSError("SECRET")
        except ServiceError:
            ours.exception("Failed.")
    text, entries = logged(capsys)
    assert [entry["logger"] for entry in entries] == ["urllib3", "picoline.test", "picoline.test"]
    assert "The model is down." in text
    assert "SECRET" not in text


def test_only_a_well_formed_trace_is_kept():
    assert trace_from({"X-Cloud-Trace-Context": f"{TRACE}/1;o=1"}) == TRACE
    assert trace_from({"traceparent": "anything at all"}) is None


def test_ingest_loads_no_pdf_library(home):
    script = f"""
import runpy, sys
from tests.doubles.inbox import FolderInbox
app = runpy.run_path("functions/ingest/main.py")["app"]
app.inbox = FolderInbox({str(home)!r})
project = app.projects.create("ann", "Trial", "PICO", {{}})
print(app.arrivals.receive(**app.inbox.upload(project.id + "/a.pdf", b"%PDF-1.7")).status)
print([name for name in sys.modules if "pdf" in name])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines() == ["registered", "[]"]
