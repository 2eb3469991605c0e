import pytest

from picoline.adapters.registry.client import ClinicalTrialsRegistry
from picoline.adapters.retrying import Retries
from picoline.core.errors import ServiceError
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
