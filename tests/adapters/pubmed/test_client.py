import logging
import traceback
from datetime import date

import pytest

from picoline.adapters.pubmed.client import Caller
from picoline.core.errors import InputError, ServiceError, TooLargeError
from picoline.core.ports.articles import Article
from tests.doubles import pubmed_server as double
from tests.doubles.loopback import HANG_UP, STALL, Response
from tests.reference import DATA, needs_reference

KEY = "not-a-real-key-123"
ARTICLES = [Article(pmid=str(n), title=f"Paper {n}", publication_date=str(1600 + n)) for n in range(1, 402)]
CALLS = {
    "search": lambda client: client.search("asthma", limit=5),
    "fetch": lambda client: client.fetch(["1"]),
    "linked": lambda client: client.linked("1", "citing"),
}


@pytest.fixture
def server():
    with double.PubMedServer(ARTICLES, links={("1", "similar"): ["3", "2"]}) as running:
        yield running


def test_a_search_counts_all_and_lists_some(server):
    hits = server.client().search("a & b #1", limit=2, sort="date")
    assert (hits.count, hits.pmids, hits.translation) == (401, ["401", "400"], "a & b #1")
    assert server.client().search("a", limit=0).pmids == []


def test_no_more_is_asked_for_than_pubmed_lists(server):
    server.search = lambda _: map(str, range(1, 12_001))
    hits = server.client().search("a", limit=20_000)
    assert (hits.count, len(hits.pmids)) == (12_000, 9_999)


def test_entry_dates_include_both_ends(server):
    assert server.client().search("a", limit=9, entered=(date(1602, 1, 1), date(1603, 1, 1))).pmids == [
        "2",
        "3",
    ]


def test_a_long_query_is_posted_whole(server):
    query = " OR ".join(["čaj[tiab]"] * 500)
    server.client().search(query, limit=0)
    assert (server.requests[0].method, server.queries) == ("POST", [query])


def test_records_come_in_chunks_in_order_with_the_unknown_named(server):
    fetched = server.client().fetch(["999", "007", "0", *(article.pmid for article in reversed(ARTICLES))])
    assert [article.pmid for article in fetched.articles[:3]] == ["7", "401", "400"]
    assert (len(fetched.articles), fetched.missing, len(server.calls)) == (401, ["999", "0"], 3)


def test_an_article_is_not_among_its_own_links(server):
    assert server.client().linked("1", "similar") == ["3", "2"]
    assert server.client().linked("1", "citing") == []


def test_every_kind_of_warning_is_passed_on(server):
    server.fail(
        Response(
            "<eSearchResult><Count>0</Count><ErrorList><PhraseNotFound>zzq</PhraseNotFound>"
            "<FieldNotFound>xx</FieldNotFound></ErrorList><WarningList><PhraseIgnored>of</PhraseIgnored>"
            '<QuotedPhraseNotFound>"a b"</QuotedPhraseNotFound><OutputMessage>No items found.</OutputMessage>'
            "</WarningList></eSearchResult>"
        )
    )
    hits = server.client().search("a", limit=5)
    assert hits.not_found == ["zzq", '"a b"']
    assert hits.warnings == [
        "PubMed did not find the term zzq.",
        "PubMed does not know the field xx.",
        "PubMed ignored of.",
        'PubMed did not find the quoted phrase "a b".',
        "PubMed says: No items found.",
    ]


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (double.DOWN, "down"),
        (double.ERROR_IN_200, "down"),
        (double.HTML_IN_200, "down"),
        (double.CUT_OFF, "down"),
        (Response(""), "down"),
        (Response("<PubmedArticleSet><ERROR>x</ERROR></PubmedArticleSet>"), "down"),
        (HANG_UP, "down"),
        (double.THROTTLED, "throttling"),
        (Response(double.THROTTLED.body), "throttling"),
    ],
)
def test_an_outage_is_retried_and_then_named(server, call, failure, said):
    server.fail(failure)
    with pytest.raises(ServiceError, match=f"PubMed .*{said}"):
        call(server.client())
    assert len(server.calls) == 3


def test_silence_is_called_slow(server):
    server.fail(STALL)
    with pytest.raises(ServiceError, match="PubMed is slow"):
        server.client(timeout=0.1).search("a", limit=1)


def test_a_passing_failure_is_not_seen(server):
    server.fail(double.ERROR_IN_200, times=2)
    assert server.client().search("a", limit=1).count == 401


def test_a_count_without_its_pmids_is_an_outage(server):
    server.fail(Response("<eSearchResult><Count>4</Count><IdList/></eSearchResult>"))
    with pytest.raises(ServiceError, match="fewer PMIDs"):
        server.client().search("a", limit=5)


def test_a_query_that_pubmed_calls_invalid_is_not_retried(server):
    server.fail(double.INVALID_QUERY)
    with pytest.raises(InputError, match="invalid"):
        server.client().search("(", limit=1)
    assert len(server.calls) == 1


def test_what_cannot_work_is_not_sent(server):
    with pytest.raises(InputError, match="empty"):
        server.client().search(" ", limit=1)
    with pytest.raises(TooLargeError, match="256 wildcards"):
        server.client().search("card* " * 257, limit=1)
    with pytest.raises(InputError, match="not a PMID"):
        server.client().fetch(["1,2"])
    assert server.calls == []


@pytest.mark.parametrize(
    "failure",
    [
        Response({"error": "API rate limit exceeded", "api-key": KEY}, status=429),
        Response({"error": "API key invalid", "api-key": KEY}, status=400),
        Response(f"<eSearchResult><ERROR>Failed: api_key={KEY}</ERROR></eSearchResult>"),
        HANG_UP,
    ],
)
def test_the_key_is_in_no_address_log_or_error(server, caplog, failure):
    caplog.set_level(logging.DEBUG)
    server.fail(failure)
    with pytest.raises(ServiceError) as raised:
        server.client(Caller(api_key=KEY)).search("a", limit=1)
    assert server.calls[0].parameters["api_key"] == KEY
    assert server.requests[0].query == {}
    assert KEY not in caplog.text + "".join(traceback.format_exception(raised.value))


@needs_reference
@pytest.mark.parametrize(
    ("name", "limit", "count", "not_found"),
    [("plain", 20, 63, []), ("count_only", 0, 259, []), ("no_items_phrase_not_found", 5, 0, ["abcXYZ"])],
)
def test_real_search_replies_are_read(server, name, limit, count, not_found):
    server.fail(Response((DATA / f"pubmed/esearch/{name}.xml").read_bytes()))
    hits = server.client().search("a", limit=limit)
    assert (hits.count, len(hits.pmids), hits.not_found) == (count, min(limit, count), not_found)
