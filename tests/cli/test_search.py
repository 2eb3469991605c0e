import json

import pytest

from tests.doubles.research import pubmed_with_papers


@pytest.fixture(autouse=True)
def pubmed(monkeypatch):
    with pubmed_with_papers(monkeypatch) as server:
        yield server


def test_any_text_is_a_search(cli):
    reply = json.loads(cli("search", "metformin", "--json").stdout)
    assert (reply["research_query"]["query_text"], len(reply["citations"])) == ("metformin", 5)


def test_a_plan_shows_the_query_that_a_search_sends_and_calls_nothing(cli, pubmed):
    plan = json.loads(cli("search", "studie o astmatu od roku 2023", "--plan", "--json").stdout)
    assert (list(plan), pubmed.calls) == (["research_query", "query"], [])
    cli("search", "studie o astmatu od roku 2023")
    assert pubmed.queries == [plan["query"]]


def test_the_plan_of_another_message_is_null(cli):
    assert json.loads(cli("search", "Ahoj", "--plan", "--json").stdout) == {
        "research_query": None,
        "query": None,
    }


def test_the_terminal_shows_papers_with_their_abstracts(cli):
    shown = cli("search", "PMID 101, 102").stdout
    assert all(
        part in shown for part in ("[1] Drug 101", "[RETRACTED]", "METHODS: We followed", "disclaimer.html")
    )


def test_exit_statuses(cli, pubmed):
    assert [cli("search", text).exit_code for text in (" ", "PMID 12345678901")] == [2, 2]
    pubmed.fail()
    result = cli("search", "gout", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "PubMed" in result.stderr


def test_the_conversation_is_exported_before_it_is_cleared(cli):
    cli("search", "PMID 101")
    assert "Drug 101" in cli("search", "--export", "--clear").stdout
    assert "Drug 101" not in cli("search", "--export").stdout
