from datetime import timedelta

import pytest

from picoline.core.errors import NotFoundError, ServiceError
from picoline.core.jobs.record import LATER_LOOKS, Job
from picoline.core.ports.store import GLOBAL
from picoline.core.projects import Project
from picoline.core.storage import now
from picoline.criteria.intake.page_cache import cache_folder
from picoline.criteria.intake.protocols import Protocol, Provenance, StoredBatch, Upload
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


def test_later_looks_remove_what_was_in_flight_even_if_the_first_was_repeated(app, home):
    project, protocol = extracted(app, 18)
    purge = app.projects.delete(project)
    app.purger.run(purge)
    app.runner.run(purge.ref)
    looks = unfinished(app)
    assert len(looks) == len(LATER_LOOKS)
    for look in looks:
        app.blobs.put(f"{cache_folder(protocol.sha256)}/late", b"pages")
        app.inbox.upload(f"{project.id}/late.pdf", b"late")
        assert app.runner.run(look.ref).status == "queued"
        app.runner.run_now(look.ref)
        assert files(home) == set()
    assert unfinished(app) == []


def test_a_deleted_projects_job_does_not_start_and_its_late_write_is_refused(app, home):
    project = app.projects.create("ann", "Trial", "PICO", {})
    protocol = app.protocols.register(project.id, Upload(protocol_pdf(), Provenance(name="a.pdf")))
    purge = app.projects.delete(project)
    assert app.runner.run(protocol.job_ref) is None
    assert not (home / "blobs/pages").exists()
    app.runner.run(purge.ref)
    with pytest.raises(NotFoundError):
        app.records.commit(Job(space=project.id, id="late", task="extract", payload={}))


def test_a_file_brought_again_is_not_lost_to_its_earlier_removal(app, monkeypatch):
    project, protocol = extracted(app, 18)
    app.housekeeping.remove(project.id, protocol.id)
    put = app.blobs.put

    def put_as_the_removal_looks_again(name, content):
        put(name, content)
        app.runner.run_now(unfinished(app)[-1].ref)

    monkeypatch.setattr(app.blobs, "put", put_as_the_removal_looks_again)
    again = app.protocols.register(project.id, Upload(protocol_pdf(18), Provenance(name="a.pdf")))
    assert app.protocols.content(again) == protocol_pdf(18)


def test_a_purge_is_never_abandoned(app):
    purge = app.projects.delete(app.projects.create("ann", "Trial", "PICO", {}))
    assert not app.job_policy.gives_up(purge.model_copy(update={"attempts": 99}), ServiceError("down"))


def test_a_project_that_a_backup_brought_back_can_be_deleted_again(app):
    project = app.projects.create("ann", "Trial", "PICO", {})
    app.runner.run(app.projects.delete(project).ref)
    # An import overwrites the records that it holds, and leaves later ones, such as the first purge.
    app.records.commit(app.records.get(Project, GLOBAL, project.id).model_copy(update=dict(project)))
    app.blobs.put(f"projects/{project.id}/protocols/restored", b"text")

    app.runner.run(app.projects.delete(app.projects.get(project.id)).ref)

    assert app.projects.find(project.id) is None
    with pytest.raises(NotFoundError):
        app.blobs.get(app.blobs.uri(f"projects/{project.id}/protocols/restored"))
