from datetime import timedelta

import pytest

from picoline.core.errors import ConflictError, InputError, ServiceError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import ANNOUNCE, Job, JobPolicy, announcement
from picoline.core.jobs.runner import JobRunner
from picoline.core.ports.model import ModelUnavailableError, RefusedError
from picoline.core.storage import Record, now
from picoline.wiring import App
from tests.doubles.bus import RecordingBus

AT_ONCE = JobPolicy(max_attempts=3, max_outages=3, lease=timedelta(0), first_backoff=timedelta(0))


class Result(Record):
    KIND = "result"
    by: str = ""


class Killed(BaseException):
    """Passes every handler, as a killed process does."""


class Bench:
    def __init__(self):
        self.records = App().records
        self.bus = RecordingBus()
        self.queue = JobQueue(self.records, self.bus)
        self.ref = Job(space="p", id="j", task="work", payload={}).ref

    def submit(self):
        self.queue.commit(Job(space="p", id="j", task="work", payload={}))

    def runner(self, handler, policy=AT_ONCE):
        return JobRunner(self.records, self.queue, {"work": handler}, policy)

    @property
    def job(self):
        return self.records.get(Job, *self.ref)

    @property
    def results(self):
        return [result.by for result in self.records.all(Result, "p")]


@pytest.fixture
def bench():
    bench = Bench()
    bench.submit()
    return bench


def writes(name):
    return lambda job: [Result(space="p", id=name, by=name)]


def raises(error):
    def handler(job):
        raise error

    return handler


def test_a_message_delivered_twice_does_its_work_once(bench):
    bench.runner(writes("first")).run(bench.ref)
    bench.runner(writes("second")).run(bench.ref)
    assert (bench.job.status, bench.results) == ("done", ["first"])


def test_a_job_whose_message_was_never_sent_is_published_by_the_sweep():
    bench = Bench()
    bench.bus.down = True
    bench.submit()
    bench.bus.down = False
    assert (bench.queue.sweep(), bench.bus.published) == (1, [bench.ref])


def test_a_leased_job_is_left_to_its_worker(bench):
    with pytest.raises(Killed):
        bench.runner(raises(Killed()), JobPolicy()).run(bench.ref)
    assert bench.runner(writes("second")).run(bench.ref).status == "running"
    assert (bench.queue.sweep(), bench.results) == (0, [])


def test_a_killed_workers_job_is_finished_once_its_lease_ends(bench):
    with pytest.raises(Killed):
        bench.runner(raises(Killed())).run(bench.ref)
    assert bench.queue.sweep() == 1
    bench.runner(writes("second")).run(bench.ref)
    assert (bench.job.status, bench.results) == ("done", ["second"])


def test_a_job_that_kills_every_worker_ends_with_a_reason(bench):
    for _ in range(3):
        with pytest.raises(Killed):
            bench.runner(raises(Killed())).run(bench.ref)
    bench.runner(raises(Killed())).run(bench.ref)
    assert bench.job.status == "failed"
    assert "stopped before finishing" in bench.job.error


def test_a_slow_worker_that_was_overtaken_writes_nothing(bench):
    def slow(job):
        bench.runner(writes("fast")).run(bench.ref)
        return writes("slow")(job)

    bench.runner(slow).run(bench.ref)
    assert (bench.job.status, bench.results) == ("done", ["fast"])


def test_finished_work_is_kept_when_its_rival_has_not_finished(bench):
    def slow(job):
        bench.runner(raises(ServiceError("down"))).run(bench.ref)
        return writes("slow")(job)

    bench.runner(slow).run(bench.ref)
    assert (bench.job.status, bench.job.error, bench.results) == ("done", None, ["slow"])


def test_results_that_clash_leave_the_job_to_be_tried_again(bench):
    bench.records.commit(Result(space="p", id="taken", by="earlier"))
    bench.runner(writes("taken")).run(bench.ref)
    assert (bench.job.status, bench.results) == ("queued", ["earlier"])


def test_an_outage_is_tried_again_then_fails_with_its_reason_and_can_be_retried(bench):
    runner = bench.runner(raises(ServiceError("The model is down.")))
    assert [runner.run(bench.ref).status for _ in range(3)] == ["queued", "queued", "failed"]
    assert bench.job.error == "The model is down."
    bench.queue.retry(bench.job)
    assert bench.runner(writes("later")).run(bench.ref).status == "done"
    with pytest.raises(ConflictError):
        bench.queue.retry(bench.job)


def test_a_failed_attempt_waits_before_the_next(bench):
    runner = bench.runner(raises(ServiceError("down")), JobPolicy())
    runner.run(bench.ref)
    assert runner.run(bench.ref).attempts == 1


def test_bad_input_fails_at_once(bench):
    job = bench.runner(raises(InputError("Not a PDF."))).run(bench.ref)
    assert (job.status, job.attempts, job.error) == ("failed", 1, "Not a PDF.")


def test_a_bugs_message_stays_out_of_the_status_as_it_may_quote_the_document(bench):
    job = bench.runner(raises(ValueError("confidential words"))).run(bench.ref)
    assert "ValueError" in job.error
    assert "confidential" not in job.error


def test_a_waiting_caller_does_not_wait_for_an_interrupted_commands_lease(bench):
    with pytest.raises(Killed):
        bench.runner(raises(Killed()), JobPolicy()).run_now(bench.ref)
    bench.runner(writes("second"), JobPolicy()).run_now(bench.ref)
    assert bench.results == ["second"]


def test_a_waiting_caller_gets_the_failure_and_the_record_keeps_it(bench):
    with pytest.raises(ServiceError, match="down"):
        bench.runner(raises(ServiceError("down"))).run_now(bench.ref)
    assert (bench.job.status, bench.job.error) == ("failed", "down")


class Unreliable:
    """Each commit takes the next fate: "lands", "fails", or "reply lost"."""

    def __init__(self, bench, monkeypatch, *fates):
        self._commit, self._fates = bench.records.commit, list(fates)
        monkeypatch.setattr(bench.records, "commit", self.commit)

    def commit(self, *records):
        fate = self._fates.pop(0) if self._fates else "lands"
        if fate != "fails":
            self._commit(*(record.model_copy() for record in records) if fate == "reply lost" else records)
        if fate != "lands":
            raise ServiceError("The store is down.")


@pytest.mark.parametrize("fates", [["reply lost"], ["fails"], ["lands", "reply lost"], ["lands", "fails"]])
def test_a_store_hiccup_costs_no_attempt_and_follow_ups_are_published(bench, monkeypatch, fates):
    Unreliable(bench, monkeypatch, *fates)
    follow_up = Job(space="p", id="next", task="work", payload={})
    job = bench.runner(lambda job: [follow_up], JobPolicy()).run(bench.ref)
    assert (job.status, job.attempts, bench.bus.published[1:]) == ("done", 1, [follow_up.ref])


def test_a_failure_that_cannot_be_recorded_is_raised_and_the_lease_recovers_it(bench, monkeypatch):
    Unreliable(bench, monkeypatch, "lands", *["fails"] * 3)
    with pytest.raises(ServiceError, match="store"):
        bench.runner(raises(InputError("Not a PDF."))).run(bench.ref)
    assert bench.runner(raises(InputError("Not a PDF."))).run(bench.ref).error == "Not a PDF."


def test_a_store_outage_does_not_hide_the_failure_from_a_waiting_caller(bench, monkeypatch):
    Unreliable(bench, monkeypatch, "lands", *["fails"] * 3)
    with pytest.raises(InputError):
        bench.runner(raises(InputError("Not a PDF."))).run_now(bench.ref)


def test_a_stale_workers_failure_does_not_undo_a_retry(bench):
    def stale(job):
        bench.runner(raises(InputError("bad"))).run(bench.ref)
        bench.queue.retry(bench.job)
        raise InputError("stale")

    bench.runner(stale).run(bench.ref)
    assert (bench.job.status, bench.job.error) == ("queued", None)


def test_a_sweep_during_an_attempt_does_not_lose_its_failure(bench):
    def swept(job):
        assert bench.queue.sweep() == 1
        raise InputError("bad")

    assert bench.runner(swept).run(bench.ref).status == "failed"


def test_a_job_dated_by_a_clock_slightly_ahead_runs(bench):
    job = Job(space="p", id="ahead", task="work", payload={}, due_at=now() + timedelta(seconds=2))
    bench.queue.commit(job)
    assert bench.runner(writes("x")).run(job.ref).status == "done"


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        time = now() + timedelta(seconds=30)

    for module in ("record", "queue", "runner"):
        monkeypatch.setattr(f"picoline.core.jobs.{module}.now", lambda: Clock.time)
    return Clock


def minutes_until_failure(bench, clock, error):
    runner, started = bench.runner(raises(error), JobPolicy()), clock.time
    while (job := runner.run(bench.ref)).status != "failed":
        clock.time = job.due_at
    return (clock.time - started) / timedelta(minutes=1)


def test_a_model_outage_of_an_hour_is_outlasted(bench, clock):
    assert 60 < minutes_until_failure(bench, clock, ModelUnavailableError("down")) < 90


def test_a_model_that_answers_badly_is_paid_for_five_times_only(bench, clock):
    minutes_until_failure(bench, clock, RefusedError("refused"))
    assert bench.job.attempts == 5


def test_an_announcement_gets_out_after_an_outage_of_days(bench, clock):
    job = announcement("p", Result(space="p", id="r"), cause="c")
    bench.queue.commit(job)
    runner = JobRunner(bench.records, bench.queue, {ANNOUNCE: bench.queue.announce}, JobPolicy())
    bench.bus.down = True
    for _ in range(200):
        clock.time = runner.run(job.ref).due_at
    bench.bus.down = False
    assert (runner.run(job.ref).status, len(bench.bus.announced)) == ("done", 1)


def test_sweeps_reach_every_job_of_a_backlog_and_repeat_few(clock):
    bench = Bench()
    bench.records.commit(*(Job(space="p", id=str(n), task="work", payload={}) for n in range(100)))
    for minute in range(1, 181):
        clock.time += timedelta(minutes=1)
        bench.queue.sweep(grace=JobPolicy().grace, limit=5)
        if minute == 20:
            assert len(set(bench.bus.published)) == 100
    assert len(bench.bus.published) == 300
