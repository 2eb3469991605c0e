import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from picoline.adapters.local.store import SqliteStore
from picoline.adapters.pacing import Pacer, PubMedLane, RegistryLane
from picoline.core.errors import ServiceError, StaleWriteError
from picoline.core.storage import Records
from picoline.wiring import App
from tests.doubles.pubmed_server import PubMedServer

WINDOW_SECONDS = PubMedLane.WINDOW_SECONDS


class Clock:
    now = 1_000_000.0

    def sleep(self, seconds):
        self.now += seconds


class WatchedRecords(Records):
    def before_commit(self, lane):
        pass

    def commit(self, lane):
        self.before_commit(lane)
        super().commit(lane)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def records(tmp_path):
    return WatchedRecords(SqliteStore(tmp_path / "store.sqlite"))


def pace(records, clock, per_second=3, sleep=None):
    return Pacer(
        records,
        PubMedLane,
        list(map(str, range(per_second))),
        clock=lambda: clock.now,
        sleep=sleep or clock.sleep,
    )


def starts(paces, clock):
    return [one.wait_for_turn() or clock.now for one in paces]


def most_in_a_second(moments):
    return max(sum(first <= other < first + 1 for other in moments) for first in moments)


@pytest.mark.parametrize("limit", [3, 10])
def test_an_idle_caller_waits_only_past_the_limit(records, clock, limit):
    begun = clock.now
    assert starts([pace(records, clock, limit)] * (limit + 1), clock) == [begun] * limit + [
        begun + WINDOW_SECONDS
    ]


def test_instances_share_one_limit(records, clock):
    assert most_in_a_second(starts([pace(records, clock) for _ in range(12)], clock)) == 3


def test_threads_get_turns_of_their_own(records, clock):
    waits = []
    shared = pace(records, clock, sleep=waits.append)
    with ThreadPoolExecutor(9) as pool:
        list(pool.map(lambda _: shared.wait_for_turn(), range(9)))
    assert sorted(round(wait / WINDOW_SECONDS) for wait in waits) == [1, 1, 1, 2, 2, 2]


def test_the_loser_of_a_race_takes_a_later_turn(records, clock):
    def rival_goes_first(_lane):
        del records.before_commit
        pace(records, clock, 1).wait_for_turn()

    begun = clock.now
    records.before_commit = rival_goes_first
    assert starts([pace(records, clock, 1)], clock) == [pytest.approx(begun + WINDOW_SECONDS, abs=1e-3)]


def test_a_slow_write_does_not_crowd_the_requests_after_it(records, clock):
    delays = iter([0.9])
    records.before_commit = lambda _lane: clock.sleep(next(delays, 0))
    assert most_in_a_second(starts([pace(records, clock)] * 9, clock)) == 3


def test_a_store_that_is_always_slow_still_gives_turns(records, clock):
    records.before_commit = lambda _lane: clock.sleep(0.3)
    begun = clock.now
    assert starts([pace(records, clock)] * 2, clock)[-1] - begun == pytest.approx(1.2)


def test_no_record_is_written_twice_in_a_second_by_a_steady_caller(records, clock):
    writes = {}
    records.before_commit = lambda lane: writes.setdefault(lane.id, []).append(clock.now)
    steady = pace(records, clock, 10)
    for _ in range(50):
        steady.wait_for_turn()
        clock.sleep(0.12)
    assert max(map(most_in_a_second, writes.values())) == 1


@pytest.mark.parametrize("failure", [ServiceError("The database is down."), StaleWriteError("Changed.")])
def test_a_store_that_takes_no_write_gives_no_turn(records, clock, failure):
    def refuse(_lane):
        raise failure

    records.before_commit = refuse
    with pytest.raises(ServiceError):
        pace(records, clock).wait_for_turn()


def test_a_long_queue_is_refused_as_throttling(records, clock):
    waits = []
    with pytest.raises(ServiceError, match="throttling"):
        starts([pace(records, clock, 1, sleep=waits.append)] * 30, clock)
    assert max(waits) <= PubMedLane.LONGEST_WAIT_SECONDS


def test_the_registry_gets_under_fifty_requests_a_minute(records):
    waits = []
    paces = [Pacer(records, RegistryLane, ["turns"], lambda: 1000, waits.append) for _ in range(2)]
    with pytest.raises(ServiceError, match=r"ClinicalTrials\.gov.*rate limit"):
        for one in paces * 18:
            one.wait_for_turn()
    assert waits == pytest.approx([1.3 * turn for turn in range(1, 35)])


def test_a_clock_set_back_costs_one_window(records, clock):
    starts([pace(records, clock)] * 3, clock)
    clock.now = begun = clock.now - 3600
    assert starts([pace(records, clock)], clock) == [begun + WINDOW_SECONDS]


def test_processes_reserve_from_the_same_lanes(monkeypatch):
    script = "from picoline.wiring import App; p = App().pubmed; [p.search('a', limit=0) for _ in 'abc']"
    with PubMedServer() as server:
        monkeypatch.setenv("PICOLINE_PUBMED_URL", server.url)
        processes = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
        assert [process.wait() for process in processes] == [0, 0]
    moments = sorted(call.at for call in server.calls)
    # Six requests in three lanes: one lane was used twice.
    assert len(moments) == 6
    assert moments[-1] - moments[0] > WINDOW_SECONDS / 2


def test_the_app_tells_pubmed_who_is_calling(monkeypatch):
    with PubMedServer() as server:
        monkeypatch.setenv("PICOLINE_PUBMED_URL", server.url + "/")
        monkeypatch.setenv("NCBI_API_KEY", "k")
        monkeypatch.setenv("NCBI_EMAIL", "a@example.org")
        App().pubmed.search("a", limit=0)
    assert server.requests[0].path == "/esearch.fcgi"
    assert (
        server.calls[0].parameters.items()
        >= {"tool": "picoline", "email": "a@example.org", "api_key": "k"}.items()
    )
