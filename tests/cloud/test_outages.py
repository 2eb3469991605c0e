"""A service that is down is an outage: never an absence, and never an endless wait."""

import socket

import pytest

from picoline.adapters.google.firestore import FirestoreStore
from picoline.adapters.google.gcs import GcsBlobs
from picoline.adapters.google.pubsub import PubSubBus
from picoline.core.errors import ServiceError
from picoline.core.ports.bus import JobRef
from picoline.core.ports.store import Key, Row
from tests.doubles.loopback import HANG_UP, STALL, LoopbackServer, Response

KEY = Key("p1", "note", "a")
CALLS = {
    "get": lambda: store().get([KEY]),
    "page": lambda: store().page("p1", "note", prefix="", after=None, limit=1),
    "due": lambda: store().due("job", until=1, limit=1),
    "commit": lambda: store().commit([Row(KEY, "{}", "a")]),
    "purge": lambda: store().purge("p1"),
    "publish": lambda: PubSubBus("demo", "jobs", "events", timeout=0.2).publish(JobRef("p1", "j")),
}


def store():
    return FirestoreStore("demo", "(default)", timeout=0.2)


@pytest.mark.parametrize("silent", [False, True], ids=["refusing", "silent"])
@pytest.mark.parametrize("call", CALLS)
def test_firestore_and_pubsub_report_an_outage(monkeypatch, call, silent):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        for name in ("FIRESTORE_EMULATOR_HOST", "PUBSUB_EMULATOR_HOST"):
            monkeypatch.setenv(name, f"127.0.0.1:{port.getsockname()[1]}")
        with pytest.raises(ServiceError, match=r"ServiceUnavailable|DeadlineExceeded|TimeoutError"):
            CALLS[call]()


@pytest.mark.parametrize(
    "reply",
    [
        Response("secret", 503),
        Response("secret", 403),
        Response("The specified bucket does not exist.", 404),
        HANG_UP,
        STALL,
    ],
    ids=["down", "forbidden", "no bucket", "hanging up", "silent"],
)
def test_storage_reports_an_outage_without_quoting_the_reply(monkeypatch, reply):
    with LoopbackServer(reply) as server:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.url)
        blobs = GcsBlobs("demo", "data", timeout=0.1)
        for call in (
            lambda: blobs.get(blobs.uri("a")),
            lambda: blobs.put("a", b"x"),
            lambda: blobs.delete_folder("p1"),
        ):
            with pytest.raises(ServiceError, match="bucket data") as outage:
                call()
            assert "secret" not in str(outage.value)
