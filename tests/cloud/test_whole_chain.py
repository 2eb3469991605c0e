"""From a question to the people who were studied, through the three functions on the emulators."""

import pytest

from picoline.core.ports.articles import Article
from tests.cloud.test_end_to_end import api, eventually
from tests.doubles.documents import pdf_of
from tests.doubles.pubmed_server import PubMedServer
from tests.doubles.registry_server import RegistryServer
from tools.local_cloud.cloud import LocalCloud

POSTED, REGISTRY_ONLY, CITED_TWICE = "NCT00000001", "NCT00000002", "NCT00000003"
QUESTION = "In adults with gout, does colchicine compared with placebo reduce flares?"
PAPERS = [
    Article(pmid="11", title="Colchicine for gout flares", nct_ids=[POSTED]),
    Article(pmid="12", title="Low-dose colchicine in gout", abstract="Registered as nct 00000002."),
    Article(pmid="13", title="Colchicine in gout with kidney disease", nct_ids=[CITED_TWICE]),
    Article(pmid="14", title="Colchicine in gout with kidney disease: two years on", retracted=True),
    Article(pmid="15", title="A history of colchicine in gout"),
]
PROTOCOL = """Inclusion Criteria
1. Age at least 18 years
2. Gout flare in the past year

Exclusion Criteria
1. Pregnant or breastfeeding
2. Receiving dialysis
"""


@pytest.fixture
def pubmed():
    def search(query):
        return [paper.pmid for paper in PAPERS if "gout" in query.lower() and "colchicine" in query.lower()]

    with PubMedServer(PAPERS, search=search) as server:
        yield server


@pytest.fixture
def registry():
    with RegistryServer() as server:
        server.add(POSTED, pdf=pdf_of(PROTOCOL), references={"15": "BACKGROUND"})
        server.add(
            REGISTRY_ONLY,
            criteria="Inclusion Criteria:\n\n* Age \\>= 40 years\n\nExclusion Criteria:\n\n* Asthma",
        )
        server.add(
            CITED_TWICE,
            criteria="Inclusion Criteria:\n\n* Receiving dialysis\n\nExclusion Criteria:\n\n* Pregnancy",
            references={"14": "DERIVED"},
        )
        yield server


@pytest.fixture
def cloud(emulators, pubmed, registry):
    no_model = dict.fromkeys(("GEMINI_API_KEY", "PICOLINE_MODEL_URL", "PICOLINE_VERTEX_PROJECT"), "")
    outside = {"PICOLINE_PUBMED_URL": pubmed.url, "PICOLINE_REGISTRY_URL": registry.api}
    quick = {"PICOLINE_JOB_BACKOFF_SECONDS": "1"}
    with LocalCloud(no_model | outside | quick, emulators=emulators, sweep_seconds=1) as cloud:
        yield cloud


def settled(cloud, path):
    reply = eventually(cloud, lambda: (now := api(cloud, "GET", path))["status"] != "running" and now)
    assert reply["status"] == "done", reply
    return reply


def test_a_question_leads_to_a_table_of_who_was_studied(cloud, pubmed, registry):
    project_id = api(cloud, "POST", "/projects", json={"name": "Gout"})["id"]
    project = f"/projects/{project_id}"

    api(cloud, "POST", "/define/chat", json={"project_id": project_id, "message": QUESTION})
    fields = api(cloud, "GET", project)["framework_data"]
    assert (fields["P"], fields["I"]) == ("adults with gout", "colchicine")

    query = api(cloud, "POST", f"{project}/strategy", json={})["query"]
    assert '"Gout"[mh]' in query

    search_id = api(cloud, "POST", f"{project}/searches", json={})["search_id"]
    assert settled(cloud, f"{project}/searches/{search_id}")["complete"]
    assert query in pubmed.queries
    assert api(cloud, "GET", f"{project}/library")["count"] == 5

    api(cloud, "POST", f"{project}/linking")
    settled(cloud, f"{project}/linking")
    trials = api(cloud, "GET", f"{project}/trials")["trials"]
    assert {
        trial["nct"]: (trial["criteria_from"], {p["pmid"]: p["retracted"] for p in trial["papers"]})
        for trial in trials
    } == {
        POSTED: ("protocol", {"11": False}),
        REGISTRY_ONLY: ("registry", {"12": False}),
        CITED_TWICE: ("registry", {"13": False, "14": True}),
    }
    [alone] = api(cloud, "GET", f"{project}/linking/papers-without-trial")["papers"]
    assert (alone["pmid"], registry.asked(CITED_TWICE)) == ("15", 1)

    request = {"protocol_ids": [trial["protocol_id"] for trial in trials], "about": ["dialysis"]}
    table = api(cloud, "POST", f"{project}/comparison", json=request)
    rows = {row["topic"].lower(): row["cells"] for row in table["rows"]}
    assert table["trials"] == [POSTED, REGISTRY_ONLY, CITED_TWICE]
    assert [(cell["verdict"], cell["quote"]) for cell in rows["dialysis"]] == [
        ("excluded", "Receiving dialysis"),
        ("not_stated", None),
        ("required", "Receiving dialysis"),
    ]
    assert rows["dialysis"][0]["page"] == 1
    assert [cell["range"]["low"] for cell in rows["age"][:2]] == [18, 40]
