import json

import pytest
from click.testing import CliRunner

from picoline.cli.main import picoline
from picoline.core.errors import ServiceError
from picoline.core.ports.articles import Article
from picoline.wiring import App
from tests.doubles.pubmed_server import PubMedServer

PAPERS = [
    Article(pmid=str(n), title=f"Metformin for gout, part {n}", authors=["Doe, Jo"], retracted=n == 1)
    for n in range(1, 6)
]


@pytest.fixture
def pubmed(monkeypatch):
    with PubMedServer(PAPERS) as server:
        monkeypatch.setenv("PICOLINE_PUBMED_URL", server.url)
        yield server


@pytest.fixture
def app(pubmed):
    app = App()
    app.pubmed = pubmed.client()
    return app


@pytest.fixture
def turn(client, project_id):
    body = {"project_id": project_id, "message": "P: gout\nI: metformin"}
    return lambda: client.post("/api/v1/define/chat", json=body).json


def pmids(reply):
    return [paper["pmid"] for paper in reply["citation_suggestions"]]


def test_a_turn_suggests_from_the_library_and_never_asks_pubmed(app, project_id, turn, pubmed):
    assert pmids(turn()) == []
    assert "library_search" not in vars(app)
    app.library.add(project_id, [*PAPERS[:2], Article(pmid="9", title="Yoga for asthma")], source="test")
    assert pmids(turn()) == ["2"]
    assert pubmed.calls == []


def test_a_library_that_fails_costs_a_turn_only_a_warning(app, turn, monkeypatch):
    def down(_):
        raise ServiceError("The database is down.")

    monkeypatch.setattr(app.library, "count", down)
    reply = turn()
    assert reply["framework_data"]["P"] == "gout"
    assert "The database is down." in " ".join(reply["warnings"])


def test_pubmed_is_asked_on_request_and_its_outage_is_an_error(client, client_of, project_id, turn, pubmed):
    path = f"/api/v1/define/citations/{project_id}"
    assert client.get(path).status_code == 422
    turn()
    reply = client.get(path).json
    assert (pmids(reply), pubmed.queries) == (["2", "3", "4"], [reply["query"]])
    assert client_of("bob").get(path).status_code in (403, 404)
    pubmed.fail()
    assert client.get(path).status_code == 502
    assert pmids(client.get(f"{path}?source=library").json) == []


def test_the_command_line_asks_pubmed_too(pubmed):
    result = CliRunner().invoke(picoline, ["define", "--set", "P=gout", "--citations", "--json"])
    assert pmids(json.loads(result.stdout)) == ["2", "3", "4"]
