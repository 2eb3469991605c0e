import pytest

from picoline.adapters.registry.client import ClinicalTrialsRegistry
from picoline.adapters.retrying import Retries
from picoline.core.errors import InputError, NotFoundError, ServiceError, TooLargeError
from tests.doubles.loopback import HANG_UP, STALL, LoopbackServer, Response

NCT = "NCT00000142"
RECORD = {"protocolSection": {"identificationModule": {"nctId": NCT}}}
PDF = b"%PDF-1.7 content"


def registry(server, waits=None, **options):
    retries = Retries(attempts=2, sleep=(waits if waits is not None else []).append)
    return ClinicalTrialsRegistry(f"{server.url}/api/v2/", retries=retries, **options)


def redirect(location):
    return Response(status=301, headers={"Location": location})


def test_studies_and_documents_come_from_the_configured_server():
    with LoopbackServer(Response(RECORD), Response(PDF)) as server:
        assert registry(server).study(" nct00000142 ") == RECORD
        assert registry(server).document(NCT, "Prot_SAP_000.pdf") == PDF
    paths = [request.path for request in server.requests]
    assert paths == [f"/api/v2/studies/{NCT}", f"/large-docs/42/{NCT}/Prot_SAP_000.pdf"]


def test_an_alias_is_followed_on_the_configured_server_wherever_it_points():
    with (
        LoopbackServer() as other,
        LoopbackServer(redirect(f"{other.url}/studies/{NCT}"), Response(RECORD)) as server,
    ):
        assert registry(server).study("NCT00000001") == RECORD
    assert (server.requests[-1].path, other.requests) == (f"/api/v2/studies/{NCT}", [])


def test_a_document_is_not_fetched_from_another_server():
    with (
        LoopbackServer(Response(PDF)) as other,
        LoopbackServer(redirect(f"{other.url}/a.pdf")) as server,
        pytest.raises(ServiceError, match="another server"),
    ):
        registry(server).document(NCT, "Prot_000.pdf")
    assert other.requests == []


def test_an_unknown_study_is_not_found_at_once():
    with LoopbackServer(Response(status=404)) as server, pytest.raises(NotFoundError, match=NCT):
        registry(server).study(NCT)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response(status=503), "unavailable"),
        (Response(status=429), "limiting"),
        (Response(status=403), "HTTP 403"),
        (Response("<html>Maintenance</html>"), "not JSON"),
        (Response('{"protocolSection": '), "not JSON"),
        (Response({"error": "busy"}), "not a study record"),
        (redirect("/again"), "keeps redirecting"),
        (HANG_UP, "could not be reached"),
    ],
)
def test_an_outage_is_never_reported_as_not_found(response, cause):
    with LoopbackServer(response) as server, pytest.raises(ServiceError, match=cause):
        registry(server).study(NCT)


def test_a_silent_server_is_given_up_on():
    with LoopbackServer(STALL) as server, pytest.raises(ServiceError, match="in time"):
        registry(server, timeout=0.05).study(NCT)


def test_a_rate_limit_is_waited_out():
    waits = []
    with LoopbackServer(Response(status=429, headers={"Retry-After": "7"}), Response(RECORD)) as server:
        assert registry(server, waits).study(NCT) == RECORD
    assert waits == [7]


@pytest.mark.parametrize(
    "response", [Response("<html></html>"), Response(PDF, headers={"Content-Length": "999"})]
)
def test_a_web_page_or_a_cut_off_download_is_no_document(response):
    with LoopbackServer(response) as server, pytest.raises(ServiceError):
        registry(server).document(NCT, "Prot_000.pdf")


@pytest.mark.parametrize("headers", [{}, {"Content-Length": ""}], ids=["declared", "undeclared"])
def test_a_download_past_the_limit_is_refused(headers):
    with (
        LoopbackServer(Response(PDF, headers=headers)) as server,
        pytest.raises(TooLargeError, match="limit"),
    ):
        registry(server, max_bytes=10).document(NCT, "Prot_000.pdf")


@pytest.mark.parametrize(
    ("nct", "filename"), [("NCT12", "Prot.pdf"), (NCT, "../Prot.pdf"), (NCT, "a?b.pdf"), (NCT, "Prot.doc")]
)
def test_bad_names_are_refused_without_a_request(nct, filename):
    with LoopbackServer(Response(PDF)) as server, pytest.raises(InputError, match="is not"):
        registry(server).document(nct, filename)
    assert server.requests == []
