"""Removing, replacing and refreshing, and who enrolled, through the API."""

import io
import json
from datetime import timedelta

import openpyxl
import pytest

from picoline.core.errors import ServiceError
from picoline.core.jobs.record import Job, JobPolicy
from picoline.core.ports.articles import Article
from picoline.core.ports.store import GLOBAL
from picoline.criteria.intake.protocols import Removals, StoredBatch
from picoline.criteria.review.stored import Event, Head, Part
from tests.doubles.baselines import age, record_with_results, table, with_results
from tests.doubles.documents import pdf_of, protocol_pdf, registry_record
from tests.doubles.registry_server import RegistryServer
from tests.web.conftest import CRITERIA

NCT = "NCT00000001"
AMENDED = CRITERIA.replace(b"18 years", b"40 years")
NUMBERED = f"{NCT}\n\n".encode() + CRITERIA


@pytest.fixture
def registry(app):
    with RegistryServer() as server:
        app.registry = server.client()
        app.job_policy = JobPolicy(max_outages=1, first_backoff=timedelta(0))
        yield server


@pytest.fixture
def api(client, project_id):
    def call(method, path, status=200, **body):
        reply = client.open(f"/api/v1/projects/{project_id}/{path}", method=method, json=body or None)
        assert reply.status_code == status, reply.text
        return reply.json if reply.is_json else reply.data

    return call


@pytest.fixture
def add(upload, run_jobs):
    def extracted(*content):
        protocol_id = upload(*content).json["protocol_id"]
        run_jobs()
        return protocol_id

    return extracted


@pytest.fixture
def compared(api):
    return lambda **body: api("POST", "comparison", about=[], **body)


@pytest.fixture
def refreshed(api, run_jobs):
    def refresh():
        api("POST", f"trials/{NCT}/refresh", 202)
        run_jobs()
        return api("GET", f"trials/{NCT}")

    return refresh


@pytest.fixture
def linked(registry, api, run_jobs):
    def link(**posted):
        registry.add(NCT, **posted)
        api("POST", "trials", 202, nct=NCT)
        run_jobs()
        return api("GET", f"trials/{NCT}")["protocol_id"]

    return link


def review(api, protocol_id):
    batch = api("GET", f"protocols/{protocol_id}")["batch"]
    api("POST", f"batches/{batch['batch_id']}/criteria/{batch['criteria'][0]['id']}/approve", revision=0)


def headlines(comparison):
    names = ("participants", "female", "age", "age_statistic")
    return [tuple(each[name] for name in names) for each in comparison["enrolled"]]


def ids(comparison):
    return [each["protocol_id"] for each in comparison["details"]]


def test_a_removed_protocol_leaves_nothing_and_can_be_brought_again(app, api, add, project_id, home):
    content = protocol_pdf()
    protocol_id = add(content, "a.pdf")
    review(api, protocol_id)
    api("DELETE", f"protocols/{protocol_id}", 204)
    api("DELETE", f"protocols/{protocol_id}", 404)
    assert [
        each for kind in (StoredBatch, Head, Part, Event, Job) for each in app.records.all(kind, project_id)
    ] == []
    assert [path for path in (home / "blobs").rglob("*") if path.is_file()] == []
    assert add(content, "a.pdf") == protocol_id
    assert api("GET", f"protocols/{protocol_id}")["batch"]["review"]["revision"] == 0


def test_a_protocol_that_a_backup_brought_back_loses_its_file_again(app, api, add, project_id, home):
    protocol = app.protocols.get(project_id, add())
    backup = [protocol, app.protocols.current_job(protocol)]
    api("DELETE", f"protocols/{protocol.id}", 204)
    app.records.commit(*(type(each)(**dict(each)) for each in backup))
    app.blobs.put(f"projects/{project_id}/protocols/{protocol.id}", CRITERIA)
    assert api("GET", f"protocols/{protocol.id}/file") == CRITERIA

    api("DELETE", f"protocols/{protocol.id}", 204)
    assert [path for path in (home / "blobs").rglob("*") if path.is_file()] == []


def test_a_backup_that_set_back_the_count_of_removals_costs_no_later_file(app, api, add, project_id, home):
    for _ in range(2):
        api("DELETE", f"protocols/{add()}", 204)
    protocol_id = add()
    app.records.commit(app.records.get(Removals, project_id, protocol_id).model_copy(update={"count": 1}))

    api("DELETE", f"protocols/{protocol_id}", 204)
    assert [path for path in (home / "blobs").rglob("*") if path.is_file()] == []
    add()
    for later_look in app.records.all(Job, GLOBAL):
        app.runner.run_now(later_look.ref)
    assert api("GET", f"protocols/{protocol_id}/file") == CRITERIA


def test_a_queued_and_a_failed_protocol_are_removed(api, upload, add, run_jobs):
    for protocol_id in (add(b"%PDF-1.4", "broken.pdf"), upload().json["protocol_id"]):
        api("DELETE", f"protocols/{protocol_id}", 204)
    run_jobs()
    assert (api("GET", "protocols")["protocols"], api("GET", "batches")["batches"]) == ([], [])


def test_a_protocol_removed_while_it_is_read_does_not_come_back(app, api, upload, run_jobs, monkeypatch):
    protocol_id, extract = upload().json["protocol_id"], app.extractor.extract

    def removing(reading):
        api("DELETE", f"protocols/{protocol_id}", 204)
        return extract(reading)

    monkeypatch.setattr(app.extractor, "extract", removing)
    run_jobs()
    assert api("GET", "batches")["batches"] == []


def test_a_file_that_could_not_be_deleted_goes_later(registry, app, api, add, run_jobs, monkeypatch, home):
    def outage(_name):
        raise ServiceError("The disk is busy.")

    protocol_id = add()
    with monkeypatch.context() as patch:
        patch.setattr(app.blobs, "delete", outage)
        api("DELETE", f"protocols/{protocol_id}", 204)
    assert list(home.rglob(protocol_id))
    run_jobs()
    assert not list(home.rglob(protocol_id))


def test_a_replaced_protocol_is_no_trial_of_its_own_until_it_is_restored(api, add, compared):
    old, new = add(), add(AMENDED, "amended.txt")
    review(api, old)
    assert api("PUT", f"protocols/{old}/replacement", protocol_id=new)["replaced_by"] == new
    assert ids(compared()) == [new]
    assert "It replaces criteria.txt, whose reviews are not applied" in compared()["warnings"][0]
    assert len(api("POST", "eligibility", patient={"age": 30})["trials"]) == 1
    assert "marked as replaced" in compared(protocol_ids=[old])["warnings"][0]
    api("DELETE", f"protocols/{old}/replacement", 204)
    assert ids(compared()) == [old, new]


def test_nothing_is_replaced_by_itself_by_a_failure_or_in_a_circle(api, add):
    old, new, broken = add(), add(AMENDED), add(b"%PDF-1.4", "broken.pdf")
    api("PUT", f"protocols/{old}/replacement", protocol_id=new)
    for protocol_id, by, status in [(old, old, 422), (new, old, 422), (new, broken, 409), (new, "none", 404)]:
        api("PUT", f"protocols/{protocol_id}/replacement", status, protocol_id=by)


def test_removing_an_amendment_loses_no_trial(api, add, compared):
    first, second, third = add(), add(AMENDED), add(AMENDED + b"2. Gout\n")
    api("PUT", f"protocols/{first}/replacement", protocol_id=second)
    api("PUT", f"protocols/{second}/replacement", protocol_id=third)
    api("DELETE", f"protocols/{second}", 204)
    assert ids(compared()) == [third]
    api("DELETE", f"protocols/{third}", 204)
    assert ids(compared()) == [first]


def test_a_record_brought_as_a_file_says_who_enrolled_in_every_output(api, add, compared):
    add(json.dumps(record_with_results()).encode(), "record.json")
    add()
    found = compared()
    assert headlines(found) == [(200, 120, 52, "mean"), (None,) * 4]
    assert (found["trials"][0], found["details"][0]["acronym"]) == (NCT, "REST-1")
    assert found["rows"][0]["cells"][0]["enrolled"] == "mean 52 years, SD 8"
    assert b'"REST-1","mean 52 years, SD 8"' in api("POST", "comparison/export", format="csv")
    assert b"Iceland: 200/200 (100%)" in api("POST", "comparison/export", format="html")
    sheet = openpyxl.load_workbook(io.BytesIO(api("POST", "comparison/export", format="xlsx")))["Enrolled"]
    assert ("Age, Continuous", None, None, "mean", 52, "years", "sd", 8) in [
        row[2:10] for row in sheet.values
    ]
    [standing] = api("POST", "eligibility", patient={"age": 69})["trials"][0]["enrolled"]["standings"]
    assert (standing["position"], standing["unusual"]) == ("More than 2 SD above the mean.", True)


def test_a_record_serves_its_trials_protocol_until_it_is_removed(api, add, compared):
    protocol = add(NUMBERED)
    record = add(json.dumps(record_with_results()).encode(), "record.json")
    assert headlines(compared(protocol_ids=[protocol])) == [(200, 120, 52, "mean")]
    api("DELETE", f"protocols/{record}", 204)
    assert compared()["enrolled"][0]["status"] == "not_looked_up"


def test_an_uploaded_protocol_is_looked_up_only_when_asked_and_its_amendment_inherits(
    registry, api, add, compared
):
    registry.studies[NCT] = record_with_results()
    old, new = add(NUMBERED), add(AMENDED)
    assert (compared()["enrolled"][0]["status"], registry.requests) == ("not_looked_up", [])
    assert api("POST", f"enrolled/{NCT}")["participants"] == 200
    api("POST", "enrolled/NCT00000009", 404)
    api("PUT", f"protocols/{old}/replacement", protocol_id=new)
    assert headlines(compared()) == [(200, 120, 52, "mean")]


@pytest.mark.parametrize("with_protocol", [True, False])
def test_a_refresh_brings_results_and_keeps_the_reviews(
    registry, api, linked, refreshed, compared, with_protocol
):
    protocol_id = linked(pdf=protocol_pdf() if with_protocol else None)
    review(api, protocol_id)
    assert compared()["enrolled"][0]["status"] == "no_results"
    with_results(registry.studies[NCT])
    trial = refreshed()
    assert (trial["protocol_id"], trial["acronym"], trial["has_results"]) == (protocol_id, "REST-1", True)
    assert headlines(compared()) == [(200, 120, 52, "mean")]


@pytest.mark.parametrize("is_a_protocol", [True, False])
def test_newer_criteria_replace_those_fetched_before(
    registry, api, linked, refreshed, compared, is_a_protocol
):
    old = linked()
    registry.add(NCT, pdf=protocol_pdf() if is_a_protocol else None, criteria=AMENDED.decode())
    new = refreshed()["protocol_id"]
    assert (ids(compared()), api("GET", f"protocols/{old}")["replaced_by"]) == ([new], new)


def test_a_refresh_that_fails_or_finds_worse_loses_nothing(registry, linked, refreshed, compared):
    old = linked(pdf=protocol_pdf())
    registry.down = "studies"
    assert (refreshed()["status"], ids(compared())) == ("failed", [old])
    registry.down = None
    registry.add(NCT, pdf=pdf_of("Signatures"))
    trial = refreshed()
    assert (trial["status"], trial["criteria_from"], ids(compared())) == ("done", "protocol", [old])
    assert trial["reason"].endswith("The protocol that was fetched earlier is kept.")


def test_a_papers_trial_stays_removed_until_it_is_asked_for(
    app, api, add, linked, refreshed, compared, project_id, run_jobs
):
    app.library.add(project_id, [Article(pmid="1", title="Rest", nct_ids=[NCT])], source="test")
    other, protocol_id = add(), linked()
    api("DELETE", f"protocols/{protocol_id}", 204)
    for path in ("linking", "linking/refresh"):
        api("POST", path, 202)
        run_jobs()
    assert (api("GET", f"trials/{NCT}")["status"], api("GET", "linking")["status"]) == ("removed", "done")
    assert compared()["warnings"] == [f"{NCT} is left out, as its protocol was removed."]
    assert (refreshed()["status"], ids(compared())) == ("done", [other, protocol_id])


def test_a_record_downloaded_without_its_results_is_not_said_to_have_none(add, compared):
    add(json.dumps(registry_record() | {"hasResults": True}).encode(), "record.json")
    assert compared()["enrolled"][0]["status"] == "not_looked_up"


def test_a_mean_outside_the_eligible_range_is_pointed_out(add, compared):
    add(json.dumps(record_with_results(baseline=table({"A": 9}, age((80, 3))))).encode(), "record.json")
    assert compared()["warnings"] == [
        f"{NCT}: Those enrolled lie outside the range that was read for age, so check its quote."
    ]
