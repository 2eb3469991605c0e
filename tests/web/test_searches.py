import subprocess
import sys

import pytest

from picoline.core.errors import ServiceError
from tests.doubles.small_pubmed import STRATEGY, paper, small_pubmed


@pytest.fixture(autouse=True)
def pubmed(monkeypatch):
    with small_pubmed(monkeypatch) as server:
        yield server


@pytest.fixture
def base(client, project_id):
    client.put(f"/api/v1/projects/{project_id}/strategy", json={"text": STRATEGY})
    return f"/api/v1/projects/{project_id}"


def test_workers_run_a_search_and_its_rerun(client, base, pubmed, run_jobs):
    started = client.post(f"{base}/searches", json={})
    search = f"{base}/searches/{started.json['search_id']}"
    assert (started.status_code, started.json["status"]) == (202, "running")
    assert client.get(f"{search}/pmids").status_code == 409
    run_jobs()
    assert client.get(search).json["complete"]
    assert client.post(f"{search}/retry").status_code == 409
    pubmed.articles["9"] = paper(9, "More colchicine for gout")
    again = client.post(f"{search}/rerun").json["search_id"]
    run_jobs()
    assert client.get(f"{base}/searches/{again}/pmids").json["new"] == ["9"]
    page = client.get(f"{base}/searches?limit=1").json
    assert (page["searches"][0]["search_id"], bool(page["next_page_token"])) == (again, True)
    assert len(client.get(f"{base}/search-log").json["searches"]) == 2
    assert "## 12. Updates" in client.get(f"{base}/search-log.md").text


def test_a_failed_search_is_retried(app, client, base, project_id, pubmed, run_jobs):
    search_id = client.post(f"{base}/searches", json={}).json["search_id"]
    pubmed.fail()
    with pytest.raises(ServiceError):
        list(app.searches.drive(project_id, search_id))
    pubmed.recover()
    assert client.post(f"{base}/searches/{search_id}/retry").status_code == 202
    run_jobs()
    assert client.get(f"{base}/searches/{search_id}").json["tally"]["added"] == 2


def test_a_search_is_seen_only_in_its_own_project(client, base):
    search_id = client.post(f"{base}/searches", json={}).json["search_id"]
    other = client.post("/api/v1/projects", json={"name": "Other"}).json["id"]
    assert client.get(f"/api/v1/projects/{other}/searches/{search_id}").status_code == 404


def test_the_checks_answer(client, base, pubmed):
    pubmed.links = {("1", "cited"): ["3"]}
    assert client.post(f"{base}/strategy/counts", json={"query": "gout[ti]"}).json["lines"][0]["count"] == 3
    known = client.post(f"{base}/strategy/known-papers", json={"pmids": ["3"]}).json
    assert known["papers"][0]["lost_by"][0]["line"] == 2
    assert client.post(f"{base}/citation-searches", json={"pmid": "1", "link": "cited"}).json["count"] == 1


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("searches", {}),
        ("strategy/counts", {}),
        ("strategy/known-papers", {"pmids": ["1"]}),
        ("citation-searches", {"pmid": "1"}),
    ],
)
def test_an_outage_is_a_502_that_names_pubmed(client, base, pubmed, path, body):
    pubmed.fail()
    reply = client.post(f"{base}/{path}", json=body)
    assert (reply.status_code, "PubMed" in reply.json["detail"]) == (502, True)


def test_the_routes_load_neither_the_client_nor_the_query_code():
    code = "import sys, picoline.web.routes.searches; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"httpx", "tenacity", "picoline.search.syntax.tree"} & set(loaded.split())
