import pytest

from tests.doubles.research import pubmed_with_papers


@pytest.fixture(autouse=True)
def pubmed(monkeypatch):
    with pubmed_with_papers(monkeypatch) as server:
        yield server


@pytest.fixture
def chat(client, project_id):
    def post(message, **more):
        return client.post(
            "/api/v1/research/chat", json={"project_id": project_id, "message": message, **more}
        )

    return post


@pytest.mark.parametrize(
    ("message", "language", "words"),
    [
        ("Jak se máš?", None, "Hledám"),
        ("שלום", None, "אפשר לבקש"),
        ("Hello", "cs", "Hledám"),
        ("Hi", None, "I search"),
    ],
)
def test_another_message_gets_help_in_the_users_language(chat, pubmed, message, language, words):
    reply = chat(message, language=language).json
    assert words in reply["message"]
    assert (reply["research_query"], pubmed.calls) == (None, [])


def test_an_outage_is_502(chat, pubmed):
    pubmed.fail()
    reply = chat("studies on gout")
    assert reply.status_code == 502
    assert "PubMed" in reply.json["detail"]


@pytest.mark.parametrize("message", [" ", "x" * 4001, "a\x00"], ids=["blank", "long", "nul"])
def test_a_bad_message_is_422(chat, message):
    reply = chat(message)
    assert (reply.status_code, reply.json["detail"][:8]) == (422, "message:")


def test_the_conversation_is_paged_exported_and_cleared(chat, client, project_id):
    path = f"/api/v1/research/conversation/{project_id}"
    chat("PMID 101, 103")
    reply = chat("<b>PMID 104").json
    first = client.get(path, query_string={"limit": 1}).json
    second = client.get(path, query_string={"page_token": first["next_page_token"]}).json
    assert [each["pmid"] for each in first["turns"][0]["articles"]] == ["101", "103"]
    assert ([turn["reply"] for turn in second["turns"]], second["next_page_token"]) == (
        [reply["message"]],
        None,
    )
    assert [each["citation_num"] for each in client.get(f"{path}/citations").json["citations"]] == [1, 2, 3]
    markdown = client.get(f"{path}/export").text
    assert "3. Smith J. Drug 104" in markdown and "<b>" not in markdown
    assert len(client.get(f"{path}/export?format=json").json["turns"]) == 2
    assert client.delete(path).json == {"status": "cleared", "project_id": project_id}
    assert client.get(path).json["turns"] == []
