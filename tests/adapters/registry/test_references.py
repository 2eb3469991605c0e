import pytest

from picoline.adapters.registry.client import ClinicalTrialsRegistry
from picoline.adapters.registry.pacing import RegistryPace, is_loopback
from picoline.adapters.retrying import Retries
from picoline.core.errors import ServiceError
from picoline.wiring import App
from tests.doubles.loopback import LoopbackServer, Response
from tests.doubles.registry_server import RegistryServer


def test_only_the_papers_asked_about_come_back_and_every_request_takes_a_turn():
    turns = []
    with RegistryServer(page_size=1) as server:
        server.add("NCT00000001", references={"1": "RESULT", "9": "RESULT"})
        server.add("NCT00000002", references={"2": "BACKGROUND"})
        found = server.client(wait_for_turn=lambda: turns.append(1)).references(["1", "2"])
    assert found == [("NCT00000001", "1", "RESULT"), ("NCT00000002", "2", "BACKGROUND")]
    assert len(turns) == len(server.requests) == 2


@pytest.mark.parametrize(
    "response", [Response(status=404), Response(status=400), Response("<html>"), Response({"error": "busy"})]
)
def test_a_search_that_goes_wrong_is_an_outage(response):
    with LoopbackServer(response) as server, pytest.raises(ServiceError):
        ClinicalTrialsRegistry(server.url, retries=Retries(attempts=1)).references(["1"])


def test_processes_that_share_a_store_stay_under_fifty_requests_a_minute():
    waits = []
    paces = [RegistryPace(App().records, clock=lambda: 1000, sleep=waits.append) for _ in range(2)]
    for pace in paces * 17:
        pace.wait_for_turn()
    assert waits == pytest.approx([1.3 * turn for turn in range(34)])
    paces[0].wait_for_turn()
    with pytest.raises(ServiceError, match="rate limit"):
        paces[1].wait_for_turn()


def test_only_a_loopback_address_is_spared_the_wait():
    assert all(map(is_loopback, ["http://127.0.0.1:1/api", "http://localhost", "http://[::1]:1"]))
    assert not any(map(is_loopback, [None, "https://127.0.0.1.example.org"]))
