"""A batch that another version extracted is made again where that is free, and says so until it is."""

from dataclasses import replace
from io import BytesIO

import pytest

from picoline.core.jobs.record import Job
from picoline.core.ports.bus import JobRef
from picoline.criteria.intake.protocols import REMAKE, StoredBatch
from picoline.criteria.recipes import STALE
from picoline.wiring import App
from tests.doubles.loopback import LoopbackServer
from tests.doubles.stale import made_by_another_version

SAID = [f"criteria.txt: {STALE}"]
BUTTON = 'id="extract-again"'


@pytest.fixture
def app(home):
    app = App()
    app.has_worker = True
    return app


@pytest.fixture
def protocol(app, project_id, upload, run_jobs):
    protocol_id = upload().json["protocol_id"]
    run_jobs()
    return app.protocols.get(project_id, protocol_id)


@pytest.fixture
def stale(app, protocol):
    made_by_another_version(app, protocol.space, protocol.batch_id)
    return protocol


@pytest.fixture
def api(project_id):
    return f"/api/v1/projects/{project_id}"


@pytest.fixture
def page(protocol):
    return f"/projects/{protocol.space}/protocols/{protocol.id}"


@pytest.fixture
def told(client, api):
    """What a comparison, a patient's check and a cohort's count say about versions, which is the same."""

    def ask():
        replies = [
            client.post(f"{api}/comparison", json={"about": []}),
            client.post(f"{api}/eligibility", json={"patient": {"age": 50}}),
            client.post(f"{api}/feasibility", data={"file": (BytesIO(b"age\n50\n"), "cohort.csv")}),
        ]
        first, *rest = ([each for each in reply.json["warnings"] if STALE in each] for reply in replies)
        assert rest == [first, first]
        return first

    return ask


def runs(app, protocol):
    return app.protocols.get(protocol.space, protocol.id).run


def approve_first(client, api, protocol):
    reply = client.post(f"{api}/batches/{protocol.batch_id}/criteria/c1/approve", json={"revision": 0})
    assert reply.status_code == 200


def test_it_serves_with_a_warning_until_its_use_has_brought_a_fresh_one(
    app, client, api, stale, told, run_jobs
):
    assert told() == SAID
    assert client.get(f"{api}/protocols/{stale.id}").json["batch"]["warnings"] == [STALE]
    run_jobs()
    assert told() == []
    run_jobs()
    assert runs(app, stale) == 2
    assert client.get(f"{api}/protocols/{stale.id}").json["status"] == "done"


def test_a_command_waits_for_the_fresh_one(stale):
    [trial], warnings = App().trials.of_project(stale.space)
    assert (trial.batch.warnings, warnings) == ([], [])
    assert trial.batch.batch_id != stale.batch_id


def test_the_review_page_waits_for_the_fresh_one(client, stale, page, run_jobs):
    assert "Refresh" in client.get(page).headers
    run_jobs()
    fresh = client.get(page)
    assert "Refresh" not in fresh.headers
    assert stale.batch_id not in fresh.text
    assert BUTTON not in fresh.text


def test_the_list_of_protocols_asks_for_it_too(app, client, stale, run_jobs):
    assert "1 warning" in client.get(f"/projects/{stale.space}/protocols").text
    run_jobs()
    assert runs(app, stale) == 2


@pytest.mark.parametrize("queued_first", [False, True])
def test_a_reviewed_one_stays_until_someone_extracts_again_and_carries_its_reviews(
    app, client, api, stale, page, told, run_jobs, queued_first
):
    if queued_first:
        told()
    approve_first(client, api, stale)
    assert told() == SAID
    run_jobs()
    assert runs(app, stale) == 1
    assert BUTTON in client.get(page).text

    assert client.post(f"{api}/protocols/{stale.id}/retry").status_code == 202
    run_jobs()
    assert told() == SAID
    assert "Open the newer extraction" in client.get(f"{page}?reviewed=1").text
    assert "Carry reviews over" in client.get(page).text
    assert "Decisions carried over: 1." in client.post(f"{page}/changes/{stale.id}").text
    assert told() == []
    assert "Carry reviews over" not in client.get(page).text


@pytest.mark.parametrize("queued_first", [False, True])
def test_no_model_is_asked_unbidden(app, stale, told, queued_first):
    if queued_first:
        told()
    with LoopbackServer() as server:
        with_model = App(replace(app.settings, model_url=server.url))
        [trial], _warnings = with_model.trials.of_project(stale.space)
        with_model.runner.run(JobRef(stale.space, stale.remake_id))
    assert (trial.batch.warnings, server.requests, runs(app, stale)) == ([STALE], [], 1)


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_models_batch_is_never_given_up_for_the_rules(app, protocol, told, run_jobs, is_stale):
    stored = app.protocols.current_batch(protocol)
    stored.batch.extraction_model = "a model"
    stored.recipe = "another version's" if is_stale else app.recipes.of("a model")
    app.records.commit(stored)
    assert told() == SAID * is_stale
    run_jobs()
    assert runs(app, protocol) == 1


def test_setting_up_a_model_makes_nothing_stale(app, protocol):
    with LoopbackServer() as server:
        [trial], _warnings = App(replace(app.settings, model_url=server.url)).trials.of_project(
            protocol.space
        )
    assert (trial.batch.warnings, server.requests) == ([], [])


def test_without_its_file_it_is_kept_and_tried_once(app, client, api, stale, page, told, run_jobs):
    app.blobs.delete_folder(f"projects/{stale.space}/protocols")
    for _ in range(2):
        assert told() == SAID
        run_jobs()
    assert [
        (job.status, job.attempts) for job in app.records.all(Job, stale.space) if job.task == REMAKE
    ] == [("failed", 1)]
    assert BUTTON in client.get(page).text
    assert client.post(f"{api}/protocols/{stale.id}/retry").status_code == 404
    assert told() == SAID


def test_a_command_keeps_what_todays_rules_cannot_read(app, stale, caplog):
    app.blobs.put(f"projects/{stale.space}/protocols/{stale.id}", b"{")
    [trial], warnings = App().trials.of_project(stale.space)
    assert (trial.batch.batch_id, trial.batch.warnings, warnings) == (stale.batch_id, [STALE], [])
    assert "is kept. The file is not valid JSON" in caplog.text


def test_a_reviewed_one_stands_while_it_is_extracted_again_and_if_that_fails(
    app, client, api, stale, run_jobs
):
    approve_first(client, api, stale)
    app.blobs.put(f"projects/{stale.space}/protocols/{stale.id}", b"{")
    assert client.post(f"{api}/protocols/{stale.id}/retry").status_code == 202
    for status in ("queued", "failed"):
        assert client.get(f"{api}/protocols/{stale.id}").json["status"] == status
        [trial], _warnings = app.trials.of_project(stale.space)
        assert trial.batch.batch_id == stale.batch_id
        run_jobs()


def test_each_upgrade_remakes_it_and_removal_leaves_no_job(app, client, api, stale, told, run_jobs):
    for run in (2, 3):
        assert told() == SAID
        run_jobs()
        assert runs(app, stale) == run
        made_by_another_version(app, stale.space, app.protocols.get(stale.space, stale.id).batch_id)
    told()
    assert client.delete(f"{api}/protocols/{stale.id}").status_code == 204
    assert [each for kind in (Job, StoredBatch) for each in app.records.all(kind, stale.space)] == []


def test_a_page_cannot_show_another_protocols_batch(client, stale, upload, run_jobs):
    other = upload(b"Inclusion Criteria:\n1. Gout\n").json["protocol_id"]
    run_jobs()
    assert client.get(f"/projects/{stale.space}/protocols/{other}?batch={stale.batch_id}").status_code == 404


def test_the_review_page_does_not_wait_for_ever_for_a_worker_that_differs(app, client, stale, page, run_jobs):
    client.get(page)
    App(replace(app.settings, model_url="http://127.0.0.1:9")).runner.run(
        JobRef(stale.space, stale.remake_id)
    )
    assert BUTTON in client.get(page).text
    run_jobs()
    assert runs(app, stale) == 2
