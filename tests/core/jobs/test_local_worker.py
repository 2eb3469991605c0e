import threading
import time
from datetime import timedelta

import pytest

from picoline.core.errors import ServiceError
from picoline.core.jobs.local_worker import LocalWorker
from picoline.core.jobs.record import Job, JobPolicy
from picoline.core.jobs.runner import JobRunner
from picoline.core.storage import now
from picoline.wiring import App


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr("picoline.core.jobs.local_worker._POLL_SECONDS", 0.02)
    return App()


def worker(app, handler=lambda job: []):
    runner = JobRunner(app.records, app.queue, {"work": handler}, JobPolicy())
    return LocalWorker(app.records, runner, threading.Event())


def submit(app, name, interruptions=0):
    left = {"status": "running", "due_at": now() + timedelta(minutes=10)} if interruptions else {}
    app.queue.commit(Job(space="p", id=name, task="work", payload={}, attempts=interruptions, **left))


def finishes(app, name):
    deadline = time.monotonic() + 20
    while app.records.get(Job, "p", name).status != "done" and time.monotonic() < deadline:
        time.sleep(0.01)
    return app.records.get(Job, "p", name).status == "done"


def test_a_killed_servers_job_is_taken_over_at_once(app):
    submit(app, "left", interruptions=1)
    with worker(app):
        assert finishes(app, "left")


def test_a_job_that_keeps_killing_the_server_waits_while_others_run(app):
    submit(app, "poison", interruptions=3)
    submit(app, "good")
    with worker(app):
        assert finishes(app, "good")
    poison = app.records.get(Job, "p", "poison")
    assert poison.attempts == 3
    assert now() < poison.due_at < now() + timedelta(minutes=2)


def test_a_slow_job_holds_up_only_its_fellow_suspects(app):
    release, started = threading.Event(), []

    def handler(job):
        started.append(job.id)
        if job.id.startswith("suspect"):
            release.wait()
        return []

    submit(app, "suspect 1", interruptions=2)
    submit(app, "suspect 2", interruptions=2)
    with worker(app, handler):
        while not started:
            time.sleep(0.01)
        submit(app, "good")
        assert finishes(app, "good")
        assert len(started) == 2
        release.set()
        assert finishes(app, "suspect 1") and finishes(app, "suspect 2")


def test_it_outlives_a_store_outage_at_its_start(app, monkeypatch):
    submit(app, "left", interruptions=1)
    due, failures = app.records.due, [ServiceError("down")] * 5

    def flaky(*arguments, **options):
        if failures:
            raise failures.pop()
        return due(*arguments, **options)

    monkeypatch.setattr(app.records, "due", flaky)
    with worker(app):
        assert finishes(app, "left")
