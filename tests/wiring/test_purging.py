from datetime import timedelta

import pytest

from picoline.core.errors import ServiceError
from picoline.core.jobs.record import Job
from picoline.core.storage import now
from picoline.criteria.intake.page_cache import cache_folder
from picoline.criteria.intake.protocols import Protocol, StoredBatch
from picoline.wiring import App
from tests.doubles.documents import protocol_pdf
from tests.doubles.inbox import FolderInbox


@pytest.fixture
def app(home):
    app = App()
    app.inbox = FolderInbox(home)
    return app


def extracted(app, age):
    project = app.projects.create("ann", "Trial", "PICO", {})
    arrival = app.arrivals.receive(**app.inbox.upload(f"{project.id}/a.pdf", protocol_pdf(age)))
    protocol = app.protocols.get(project.id, arrival.protocol_id)
    app.runner.run_now(protocol.job_ref)
    return project, protocol


def files(home):
    return {path for path in home.glob("*/**/*") if path.is_file()}


def unfinished(app):
    return app.records.due(Job, until=now() + timedelta(days=1), limit=10)


def test_deleting_removes_all_that_the_project_owned_and_nothing_else(app, home):
    _, kept = extracted(app, 18)
    before = files(home)
    project, _ = extracted(app, 21)
    assert len(files(home) - before) == 3
    app.runner.run(app.projects.delete(project).ref)
    assert files(home) == before
    assert [list(app.records.all(kind, project.id)) for kind in (Protocol, StoredBatch, Job)] == [[], [], []]
    assert app.arrivals.page(project.id, limit=5).records == []
    assert app.protocols.current_batch(kept)


def test_one_later_pass_removes_what_was_in_flight_even_if_the_first_was_repeated(app, home):
    project, protocol = extracted(app, 18)
    purge = app.projects.delete(project)
    app.purger.run(purge)
    app.runner.run(purge.ref)
    app.blobs.put(f"{cache_folder(protocol.sha256)}/late", b"pages")
    app.inbox.upload(f"{project.id}/late.pdf", b"late")
    (second,) = unfinished(app)
    assert app.runner.run(second.ref).status == "queued"
    app.runner.run_now(second.ref)
    assert (files(home), unfinished(app)) == (set(), [])


def test_a_purge_is_never_abandoned(app):
    purge = app.projects.delete(app.projects.create("ann", "Trial", "PICO", {}))
    assert not app.job_policy.gives_up(purge.model_copy(update={"attempts": 99}), ServiceError("down"))
