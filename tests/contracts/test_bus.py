"""What both buses promise, seen from the worker's side and from a listener's."""

import json
import logging

import pytest

from picoline.core.logs import log_context
from picoline.core.ports.bus import JobRef
from tools.local_cloud.project import EVENTS_TOPIC, JOBS_TOPIC, Message


class LocalEnds:
    def __init__(self, app, caplog):
        self._app, self._caplog = app, caplog
        caplog.set_level(logging.INFO)

    def worker_was_woken(self):
        return self._app._work_waiting.is_set()

    def events(self):
        return [(line.args[0], json.loads(line.args[1])) for line in self._caplog.records]


class CloudEnds:
    def __init__(self, project):
        self._project = project
        project.subscribe(JOBS_TOPIC)

    def worker_was_woken(self):
        return bool(self._project.pull(JOBS_TOPIC))

    def events(self):
        return [(each.attributes["event"], each.body) for each in self._project.pull(EVENTS_TOPIC)]


@pytest.fixture
def ends(app, request, caplog):
    return (
        CloudEnds(request.getfixturevalue("cloud_project")) if app.settings.cloud else LocalEnds(app, caplog)
    )


def test_a_job_wakes_a_worker_and_is_no_event(app, ends):
    app.bus.publish(JobRef("p1", "j1"))
    assert ends.worker_was_woken()
    assert ends.events() == []


def test_an_event_keeps_its_name_and_body_and_wakes_no_worker(app, ends):
    app.bus.announce("CriteriaExtracted", '{"title": "≥ 18"}')
    assert ends.events() == [("CriteriaExtracted", {"title": "≥ 18"})]
    assert not ends.worker_was_woken()


@pytest.mark.parametrize("app", ["cloud"], indirect=True)
def test_a_job_message_holds_only_ids_and_the_trace(app, cloud_project):
    cloud_project.subscribe(JOBS_TOPIC)
    with log_context(trace="abc123"):
        app.bus.publish(JobRef("p1", "j1"))
    assert cloud_project.pull(JOBS_TOPIC) == [Message({"space": "p1", "id": "j1"}, {"trace": "abc123"})]
