"""Data stored by release 5a5436a opens whole, on SQLite and on Firestore."""

import json
import time

import pymupdf
import pytest

from picoline.adapters.models.gemini_embeddings import GeminiEmbedder
from picoline.core.jobs.record import Job
from picoline.criteria.intake.protocols import REMAKE
from picoline.criteria.recipes import STALE
from tests.doubles.embeddings import texts_sent, word_counts
from tests.doubles.loopback import LoopbackServer
from tests.infra.kinds import record_classes

RELEASED_KINDS = {
    *("project", "job", "conversation", "strategy"),
    *("protocol", "batch", "review", "review_part", "review_event", "arrival", "upload"),
    *("research", "research_turn", "research_citation", "abstract_translation"),
    *("library", "library_entry", "library_lookup", "library_revision", "library_import", "embedding-chain"),
    *("search", "search_pmids", "citation_search"),
    *("trial", "trial_paper", "trial_protocol", "trial_scan"),
    *("pubmed_lane", "registry_turns"),
}
REBUILT = {"library_entry": ["keys"], "library_lookup": ["entries"]}
CZECH = "Cukrovka – סוכרת"


@pytest.fixture
def api(client):
    """A GET, or a POST when there is a body."""

    def call(path, **body):
        reply = client.open(f"/api/v1{path}", method="POST" if body else "GET", json=body or None)
        assert reply.status_code < 300, reply.text
        return reply.json

    return call


@pytest.fixture
def ids(api):
    return {project["name"]: project["id"] for project in api("/projects")["projects"]}


@pytest.fixture
def gout(ids):
    return f"/projects/{ids['Gout']}"


@pytest.fixture
def czech(ids):
    return f"/projects/{ids[CZECH]}"


@pytest.fixture
def protocols(api, gout, czech):
    listed = [*api(f"{gout}/protocols")["protocols"], *api(f"{czech}/protocols")["protocols"]]
    return {protocol["file_name"]: protocol for protocol in listed}


def pick(items, *names):
    return [tuple(item[name] for name in names) for item in items]


def limits(criterion):
    return pick(criterion["numeric_thresholds"], "comparator", "value", "unit")


def cut_to(stored, loaded):
    """`loaded` without the fields that were added after `stored` was written."""
    if isinstance(stored, dict) and isinstance(loaded, dict):
        return {name: cut_to(stored[name], value) for name, value in loaded.items() if name in stored}
    if isinstance(stored, list) and isinstance(loaded, list) and len(stored) == len(loaded):
        return list(map(cut_to, stored, loaded))
    return loaded


def test_every_released_kind_is_held_and_still_has_a_class(rows):
    assert {kind for _, kind, *_ in rows} == RELEASED_KINDS
    assert RELEASED_KINDS.difference(cls.KIND for cls in record_classes()) == set()


def test_every_record_loads_with_every_value_and_keeps_its_place(app, rows):
    classes = {cls.KIND: cls for cls in record_classes()}
    for space, kind, record_id, order, body in rows:
        stored = json.loads(body)
        for name in ("format_version", *REBUILT.get(kind, ())):
            del stored[name]
        record = app.records.get(classes[kind], space, record_id)
        assert record is not None, (kind, record_id)
        assert cut_to(stored, json.loads(record.fields_json())) == stored, (kind, record_id)
        # Otherwise new records would not be listed in step with the old.
        assert record.order() == order, (kind, record_id)


def test_projects_and_the_define_chat(api, ids, gout, czech):
    assert [name for name in ids if name != "Large"] == [CZECH, "Gout"]
    assert api(gout)["framework_data"] == {
        "P": "adults with gout",
        "I": "colchicine",
        "C": "placebo",
        "O": "flares",
    }
    project = api(czech)
    assert project["framework_data"] == {"P": "adults with diabetes", "I": "metformin", "O": "mortality"}
    assert project["original_fields"] == {"P": "dospělí s cukrovkou", "O": "תמותה"}
    assert project["by_hand"] == ["O"]
    conversation = api(f"/define/conversation/{ids[CZECH]}")
    asked, answered = conversation["messages"]
    assert (conversation["language"], asked["content"]) == ("cs", "P: dospělí s cukrovkou\nI: metformin")
    assert answered["content"].startswith("Zapsáno:\n- Populace: adults with diabetes (dospělí s cukrovkou)")


def test_a_built_and_a_pasted_strategy(api, gout, czech):
    assert pick(api(f"{gout}/strategy")["lines"], "label", "query")[2:] == [
        ("Population", "#1 OR #2"),
        (
            "Intervention: colchicine",
            '"Colchicine"[mh] OR colchicine*[tiab] OR demecolcine[tiab] OR lumicolchicin*[tiab]',
        ),
        ("Search", "#3 AND #4"),
    ]
    pasted = api(f"{czech}/strategy")
    assert pasted["query"] == '((diabetes[tiab] OR "Diabetes Mellitus"[mh]) AND metformin*[tiab])'
    assert (pasted["revision"], pasted["edited"]) == (1, True)


def test_a_stored_strategy_is_edited_and_the_edit_undone(api, czech):
    before = api(f"{czech}/strategy")
    inserted = api(f"{czech}/strategy/lines", text="gout[ti]", number=1, revision=1)
    assert inserted["query"] == before["query"]
    assert api(f"{czech}/strategy/undo", revision=2)["lines"] == before["lines"]


def test_the_library_its_imports_and_a_search_by_words(api, gout):
    library = api(f"{gout}/library")
    assert library["count"] == 5
    assert pick(library["articles"], "title", "authors", "retracted") == [
        ("Colchicine for gout flares", ["Nováková, Jana"], False),
        ("Low-dose colchicine in gout", ["Nováková, Jana"], False),
        ("A history of colchicine in gout", ["Nováková, Jana"], True),
        ("Allopurinol in kidney disease", ["Dvořák, Petr"], False),
        ("Diet and urate", ["Nováková, Jana"], False),
    ]
    imports = api(f"{gout}/library/imports")["imports"]
    assert pick(imports, "read", "added", "duplicates") == [(2, 1, 1), (2, 1, 1), (3, 3, 0)]
    found = api(f"{gout}/library/search", query="colchicine[tiab] NOT history[ti]")
    assert sorted(pick(found["articles"], "pmid")) == [("11",), ("12",)]


def test_a_stored_article_is_still_known_as_a_duplicate(client, api, gout, tmp_path):
    path = tmp_path / "again.ris"
    path.write_text("TY  - JOUR\nTI  - Allopurinol in kidney disease\nDO  - 10.1000/urate/7\nER  - \n")
    with path.open("rb") as file:
        reply = client.post(f"/api/v1{gout}/library/import", data={"file": (file, path.name)})
    assert pick([reply.json], "added", "duplicates") == [(0, 1)]
    assert api(f"{gout}/library")["count"] == 5


def test_a_search_by_meaning_uses_the_stored_vectors(app, api, gout):
    with LoopbackServer(word_counts) as server:
        app.embedder = GeminiEmbedder(
            "gemini-embedding-001", api_key="key", project=None, location="global", base_url=server.url
        )
        found = api(f"{gout}/library/find", question="allopurinol kidney disease")
    assert (found["count"], found["articles"][0]["title"]) == (5, "Allopurinol in kidney disease")
    assert texts_sent(server) == []


def test_the_research_chat_and_its_citations(api, ids):
    path = f"/research/conversation/{ids[CZECH]}"
    first, second = api(path)["turns"]
    assert (first["message"], second["number"]) == ("Najdi studie o cukrovce", 2)
    assert "Studie se týká této otázky. [1]" in first["reply"]
    assert pick(first["articles"], "pmid", "title") == [("21", "Metformin in type 2 diabetes")]
    assert pick(first["support"], "citation_num", "quote") == [
        (1, "METHODS: We followed 40 adults.\nCONCLUSIONS: Metformin lowered glucose by 12%.")
    ]
    citations = api(f"{path}/citations")["citations"]
    assert pick(citations, "citation_num", "pmid", "short_citation") == [(1, "21", "Nováková (2021)")]


def test_the_full_search_and_the_search_log(api, gout):
    [search] = api(f"{gout}/searches")["searches"]
    assert (search["status"], search["complete"]) == ("done", True)
    assert pick([search["tally"]], "count", "added", "retracted") == [(3, 3, 1)]
    pmids = api(f"{gout}/searches/{search['search_id']}/pmids")
    assert (pmids["found"], pmids["retracted"]) == (["11", "12", "13"], ["13"])
    log = {item["name"]: item["entries"] for item in api(f"{gout}/search-log")["items"]}
    [citing] = log["Citation searching"]
    assert citing["text"].startswith("Articles citing PMID 11 (“Colchicine for gout flares”)")
    assert citing["text"].endswith("2 found, 2 retrieved.")
    assert log["Full search strategies"][0]["verbatim"].startswith(
        '(("Gout"[mh] OR gout[tiab] OR gouts[tiab]'
    )


def test_linked_trials(api, gout):
    trials = api(f"{gout}/trials")["trials"]
    assert pick(trials, "nct", "status", "criteria_from") == [
        ("NCT00000001", "done", "protocol"),
        ("NCT00000002", "done", "registry"),
    ]
    assert [pick(trial["papers"], "pmid", "found_by") for trial in trials] == [
        [("11", ["data_bank", "registry_result"])],
        [("12", ["text"])],
    ]
    assert pick([api(f"{gout}/linking")], "status", "papers_read", "up_to_date") == [("done", 5, True)]


def test_a_batch_with_its_review_and_history(api, gout, protocols):
    path = f"{gout}/batches/{protocols['criteria.txt']['batch_id']}"
    batch = api(path)
    assert [
        (c["text"], c["criteria_type"], c["review"]["decision"], limits(c)) for c in batch["criteria"]
    ] == [
        ("Age ≥ 18 years", "inclusion", "approved", [(">=", 18, "years")]),
        ("Haemoglobin > 9.5 g/dL", "inclusion", "edited", [(">", 9.5, "g/dL")]),
        ("Stroke within 6 months before screening", "exclusion", "pending", []),
        ("eGFR < 30 mL/min", "exclusion", "added", [("<", 30, "mL/min")]),
    ]
    assert pick(batch["rejected_criteria"], "text") == [("Pregnancy",)]
    history = api(f"{path}/history")["history"]
    assert pick(history, "revision", "action", "by", "note") == [
        (4, "add", "ada", None),
        (3, "reject", "ada", "Není v protokolu"),
        (2, "edit", "ada", "Amendment 2"),
        (1, "approve", "ada", None),
    ]
    assert limits(history[2]["before"]) == [(">=", 9, "g/dL")]
    approved = api(f"{gout}/batches/{protocols['NCT00000001/Prot_000.pdf']['batch_id']}")
    assert (approved["status"], approved["review"]["approved_by"]) == ("approved", "ada")


def test_a_stored_batch_gains_logic_with_its_reviewers_numbers_named(api, gout, protocols):
    criteria = api(f"{gout}/batches/{protocols['criteria.txt']['batch_id']}/criteria")["criteria"]
    leaves = [criterion["meaning"]["logic"] for criterion in criteria]
    assert [leaf["by"] for leaf in leaves] == ["rules", "reviewer", "rules", "reviewer"]
    assert (leaves[1]["interval"]["low"], leaves[3]["interval"]["high"]) == (9.5, 30)
    assert [criterion["review"]["edits"] for criterion in criteria] == [[]] * 4


def test_a_stored_edit_can_be_undone(api, gout, protocols):
    path = f"{gout}/batches/{protocols['criteria.txt']['batch_id']}"
    api(f"{path}/criteria/c2/undo", revision=2)
    restored = api(path)["criteria"][1]
    assert (restored["text"], limits(restored)) == ("Haemoglobin ≥ 9 g/dL", [(">=", 9, "g/dL")])


def test_a_stored_pdf_and_its_page_image(client, gout, protocols):
    path = f"{gout}/protocols/{protocols['NCT00000001/Prot_000.pdf']['protocol_id']}"
    with pymupdf.open(stream=client.get(f"/api/v1{path}/file").data) as pdf:
        assert "2. Hemoglobin >= 9 g/dL" in pdf[0].get_text()
    reply = client.get(f"{path}/pages/1")
    assert (reply.status_code, reply.mimetype) == (200, "image/png")
    assert not pymupdf.Pixmap(reply.data).is_unicolor


def test_a_comparison_follows_the_stored_review(api, gout, protocols):
    names = ["criteria.txt", "NCT00000002", "NCT00000001/Prot_000.pdf"]
    table = api(f"{gout}/comparison", protocol_ids=[protocols[name]["protocol_id"] for name in names])
    cells = {row["topic"].lower(): row["cells"] for row in table["rows"]}
    assert [cell["range"]["low"] for cell in cells["age"]] == [18, 21, 18]
    assert pick(cells["pregnancy"], "verdict", "quote", "page") == [
        ("not_stated", None, None),
        ("not_stated", None, None),
        ("excluded", "Pregnant or breastfeeding", 1),
    ]
    assert cells["haemoglobin"][0]["quote"] == "Haemoglobin > 9.5 g/dL"


def test_arrivals_an_upload_and_a_failure(api, czech, protocols):
    rejected, signed = api(f"{czech}/arrivals")["arrivals"]
    assert (rejected["status"], rejected["reason"]) == ("rejected", "The file is empty.")
    upload = api(f"{czech}/uploads/{signed['name'].rpartition('/')[2]}")
    assert (upload["status"], upload["protocol_id"]) == (
        "registered",
        protocols["kritéria.txt"]["protocol_id"],
    )
    assert pick([protocols["broken.pdf"]], "status", "error") == [
        ("failed", "The PDF is truncated: its end is missing. Download or copy it again.")
    ]


def test_a_queued_job_still_runs(app, api, czech, protocols):
    assert protocols["queued.txt"]["status"] == "queued"
    path, deadline = f"{czech}/protocols/{protocols['queued.txt']['protocol_id']}", time.monotonic() + 60
    with app.local_worker:
        while (protocol := api(path))["status"] in ("queued", "running") and time.monotonic() < deadline:
            time.sleep(0.05)
    assert protocol["status"] == "done"
    assert pick(protocol["batch"]["criteria"], "text") == [("Age 40 years or older",), ("Asthma",)]


@pytest.mark.parametrize("rows", ["cloud"], indirect=True)
def test_a_record_spread_over_documents(api, ids):
    [article] = api(f"/projects/{ids['Large']}/library")["articles"]
    assert article["abstract"] == "Dna bolí. " * 30_000 + "Konec."


def test_a_stored_protocol_is_replaced_and_then_removed_with_its_review(client, api, gout, protocols):
    old, new = protocols["criteria.txt"], protocols["NCT00000002"]
    path = f"/api/v1{gout}/protocols/{old['protocol_id']}"
    assert client.put(f"{path}/replacement", json={"protocol_id": new["protocol_id"]}).status_code == 200
    assert "criteria.txt" not in api(f"{gout}/comparison", about=[])["trials"]
    assert client.delete(path).status_code == 204
    assert client.get(f"/api/v1{gout}/batches/{old['batch_id']}/history").status_code == 404


def test_an_unreviewed_batch_is_extracted_again_and_a_reviewed_one_says_that_it_is_old(app, api, gout, ids):
    api(f"{gout}/comparison", about=[])
    for job in app.records.all(Job, ids["Gout"]):
        if job.task == REMAKE:
            app.runner.run(job.ref)
    table = api(f"{gout}/comparison", about=[])
    assert len(table["trials"]) == 3
    stale = {each.partition(":")[0] for each in table["warnings"] if STALE in each}
    assert stale == {"criteria.txt", "NCT00000001"}
