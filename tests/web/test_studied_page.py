import html
import re
from datetime import timedelta

import pytest

from picoline.core.jobs.record import JobPolicy
from picoline.core.ports.articles import Article
from picoline.criteria.intake.protocols import Provenance, Upload
from picoline.criteria.review.requests import Write
from tests.doubles.registry_server import RegistryServer


@pytest.fixture
def studied(project_id):
    return f"/projects/{project_id}/studied"


@pytest.mark.parametrize(
    ("down", "said"), [("studies$", "could not be looked up yet"), ("NCT00000001", "Try again")]
)
def test_an_outage_shows_as_a_failure(app, client, project_id, studied, run_jobs, down, said):
    app.job_policy = JobPolicy(max_outages=1, first_backoff=timedelta(0))
    with RegistryServer() as registry:
        app.registry, registry.down = registry.client(), down
        app.library.add(project_id, [Article(pmid="1", title="A", nct_ids=["NCT00000001"])], source="test")
        app.linked_trials.start(project_id)
        run_jobs()
    shown = client.get(f"{studied}/trials").text
    assert (said in shown, "Nothing to list" in shown, "data-poll" in shown) == (True, False, False)


def test_many_trials_are_compared_a_few_at_a_time_and_the_page_says_so(client, studied, upload, run_jobs):
    ids = [
        upload(b"Inclusion Criteria:\n1. Age > %d\n" % n, f"{n}.txt").json["protocol_id"] for n in range(21)
    ]
    assert "data-poll" in client.get(studied).text
    run_jobs()
    for asked, columns in (([], 8), (ids, 20)):
        shown = client.get(studied, query_string={"trial": asked}).text
        assert (shown.count('scope="col"') - 1, "other trials too" in shown) == (columns, True)
    wanted = {"trial": ids[:1], "every_trial": "true", "format": "json"}
    assert len(client.get(f"{studied}/export", query_string=wanted).json["trials"]) == 21


def test_a_narrowed_exclusion_does_not_read_as_its_opposite(client, studied, upload, run_jobs):
    upload(b"Inclusion Criteria:\n1. Adults\nExclusion Criteria:\n1. Stroke within 6 months\n")
    run_jobs()
    for path in ("?about=stroke", "/export?about=stroke&format=html"):
        shown = client.get(studied + path).text
        assert ("Stroke within 6 months" in shown, "not: Stroke" in shown) == (True, False)


def test_the_plots_and_their_key_are_in_the_readers_language(client, studied, upload, run_jobs):
    upload()
    upload(b"Inclusion Criteria:\n1. Asthma\n", "silent.txt")
    run_jobs()
    czech, hebrew = (client.get(studied, headers={"Accept-Language": each}).text for each in ("cs", "he"))
    assert all(said in czech for said in ("Neuvedeno</text>", "čárkovaná", "S omezením"))
    assert "\u2067לא צוין\u2069</text>" in hebrew


def test_a_results_link_opens_the_batch_that_the_result_used(app, client, project_id, studied):
    sent = Upload(b"Inclusion Criteria:\n1. Age > 18 years\n", Provenance(name="a.txt"))
    old = app.criteria.extract(project_id, sent)
    app.reviews.approve(project_id, old.batch_id, old.criteria[0].id, "ada", Write(revision=0))
    new = app.criteria.extract(project_id, sent, again=True)
    link = html.unescape(re.search(r'href="([^"]*criterion=[^"]*)"', client.get(studied).text)[1])
    assert f'/batches/{old.batch_id}"' in client.get(link).text
    newest = client.get(link.partition("?")[0]).text
    assert (f'/batches/{new.batch_id}"' in newest, "--carry-reviews" in newest) == (True, True)


def test_a_topic_in_hebrew_is_answered_or_refused_in_sight(client, studied, upload, run_jobs):
    upload(b"Inclusion Criteria:\n1. Adults\nExclusion Criteria:\n1. History of pancreatitis\n")
    run_jobs()
    reply = client.get(studied, query_string={"about": ["דלקת לבלב", "דלקת לבלב לפני שנתיים"]})
    assert (reply.status_code, reply.text.count('<td class="excluded">')) == (200, 1)
    assert re.search(r'(?s)notice warn" open>.*?was read as “pancreatitis”', reply.text)
    assert re.search(r'role="alert">[^<]*was not read', reply.text)


@pytest.mark.parametrize("step", ["protocols", "studied"])
def test_a_page_waits_for_a_protocol_that_linking_has_yet_to_bring(app, client, project_id, run_jobs, step):
    with RegistryServer() as registry:
        app.registry = registry.client()
        registry.add("NCT00000001")
        app.library.add(project_id, [Article(pmid="1", title="A", nct_ids=["NCT00000001"])], source="test")
        app.linked_trials.start(project_id)
        assert "data-poll" in client.get(f"/projects/{project_id}/{step}").text
        run_jobs()
    shown = client.get(f"/projects/{project_id}/{step}").text
    assert ("data-poll" in shown, "A Trial of Rest" in shown) == (False, True)


def test_a_comparison_says_that_a_trial_is_still_being_fetched(
    app, client, project_id, studied, upload, run_jobs
):
    upload()
    run_jobs()
    assert "other trials too" not in client.get(studied).text
    app.linked_trials.add(project_id, "NCT00000001")
    assert "other trials too" in client.get(studied).text
