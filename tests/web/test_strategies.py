import pytest

from tests.doubles.search_terms import FewHeadings


@pytest.fixture(autouse=True)
def few_headings(app):
    app.vocabulary = FewHeadings()


@pytest.fixture
def project(client, project_id):
    path = f"/api/v1/projects/{project_id}"
    client.patch(path, json={"framework_data": {"P": "adults with gout", "I": "colchicine"}})
    return path


@pytest.fixture
def strategy(client, project):
    assert client.get(f"{project}/strategy").status_code == 404
    assert client.post(f"{project}/strategy", json={}).json["revision"] == 1
    return f"{project}/strategy"


def test_a_built_strategy_is_kept_and_read_in_any_syntax(client, strategy):
    assert '"Gout"[mh]' in client.get(strategy).json["query"]
    assert "exp Gout/" in client.get(strategy, query_string={"syntax": "ovid"}).json["query"]
    assert client.get(strategy, query_string={"syntax": "scopus"}).status_code == 422


def test_it_says_when_the_fields_have_changed(client, project, strategy):
    assert not client.get(strategy).json["fields_changed"]
    client.patch(project, json={"framework_data": {"P": "asthma"}})
    assert client.get(strategy).json["fields_changed"]
    assert not client.post(strategy, json={}).json["fields_changed"]


def test_an_edit_is_replaced_only_by_naming_its_revision(client, strategy):
    edited = client.put(f"{strategy}/lines/1", json={"text": "podagra[tiab]", "revision": 1}).json
    assert "podagra[tiab]" in edited["query"]
    assert "colchicine" in edited["query"].lower()
    assert client.post(strategy, json={}).status_code == 409
    assert client.put(strategy, json={"text": "asthma[tiab]", "revision": 1}).status_code == 409
    assert client.put(f"{strategy}/lines/1", json={"text": "gout", "revision": 1}).status_code == 409
    assert client.get(strategy).json == edited
    assert "podagra" not in client.post(strategy, json={"revision": 2}).json["query"]


def test_an_added_line_becomes_the_search_and_unused_lines_are_named(client, strategy):
    reply = client.put(f"{strategy}/lines/4", json={"text": "#1 AND flare*[ti]", "revision": 1}).json
    assert reply["query"].endswith("AND flare*[ti])")
    assert any("2, 3" in warning for warning in reply["warnings"])


@pytest.mark.parametrize(("number", "text"), [(1, "#2 AND #3"), (9, "gout"), (1, "gout\nasthma"), (1, " ")])
def test_a_bad_edit_changes_nothing(client, strategy, number, text):
    reply = client.put(f"{strategy}/lines/{number}", json={"text": text, "revision": 1})
    assert reply.status_code in (404, 422)
    assert client.get(strategy).json["revision"] == 1


def test_a_pasted_strategy_keeps_what_pubmed_cannot_say(client, strategy):
    client.put(strategy, json={"text": '1. (heart adj3 fail*).ti,ab.\n2. limit 1 to yr="2001-2010"'})
    lines = client.get(strategy, query_string={"syntax": "ovid"}).json["lines"]
    assert "adj3 fail*" in lines[0]["query"]
    assert "2001-2010" in lines[1]["query"]


def test_converting_needs_no_project(client):
    assert client.post("/api/v1/strategies/convert", json={"text": "exp Gout/"}).json["query"] == '"Gout"[mh]'
