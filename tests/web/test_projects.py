import uuid

import pytest

PROJECTS = "/api/v1/projects"


def test_a_project_is_created_read_changed_and_deleted(client):
    created = client.post(PROJECTS, json={"name": " Cukrovka ", "framework_data": {"P": "adults"}})
    path = f"{PROJECTS}/{uuid.UUID(created.json['id'])}"
    assert created.status_code == 201
    assert (created.json["name"], created.json["framework_type"]) == ("Cukrovka", "PICO")
    assert client.get(path).json == created.json

    assert client.patch(path, json={"name": "סוכרת"}).json == {**created.json, "name": "סוכרת"}
    assert client.get(path).json["name"] == "סוכרת"

    assert client.delete(path).status_code == 204
    assert (client.get(path).status_code, client.get(path).json) == (404, {"detail": "Project not found"})
    assert client.get(PROJECTS).json == {"projects": [], "next_page_token": None}


def test_pages_hold_each_of_ones_own_projects_once_newest_first(client, client_of):
    client_of("bob").post(PROJECTS, json={"name": "Not mine"})
    for number in range(5):
        client.post(PROJECTS, json={"name": str(number)})
    pages, token = [], ""
    while token is not None:
        page = client.get(PROJECTS, query_string={"limit": 2, "page_token": token}).json
        pages.append([project["name"] for project in page["projects"]])
        token = page["next_page_token"]
    assert pages == [["4", "3"], ["2", "1"], ["0"]]


@pytest.mark.parametrize(("owner", "reader"), [("ada", "bob"), ("bob", "ada")])
def test_another_users_page_token_shows_none_of_their_projects(client_of, owner, reader):
    for name in "abc":
        client_of(owner).post(PROJECTS, json={"name": name})
    token = client_of(owner).get(PROJECTS, query_string={"limit": 1}).json["next_page_token"]
    assert client_of(reader).get(PROJECTS, query_string={"page_token": token}).json["projects"] == []


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "name"),
        ({"name": "  "}, "name"),
        ({"name": "x" * 201}, "name"),
        ({"name": "x", "owner": "bob"}, "owner"),
        ({"name": "x", "framework_data": {"P": 3}}, "framework_data.P"),
        ({"name": "x", "framework_data": {"P": "x" * 4001}}, "framework_data.P"),
        ({"name": "x", "framework_data": {str(n): "" for n in range(31)}}, "framework_data"),
    ],
)
def test_a_bad_project_is_refused_naming_the_field(client, body, field):
    reply = client.post(PROJECTS, json=body)
    assert reply.status_code == 422
    assert reply.json["detail"].startswith(f"{field}: ")


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "limit=x", "page_token=%C3%A9", "page_token=a.b"])
def test_bad_paging_is_refused_naming_the_field(client, query):
    reply = client.get(f"{PROJECTS}?{query}")
    assert reply.status_code == 422
    assert reply.json["detail"].startswith(query.partition("=")[0])
