import gzip

import pytest

from picoline.adapters.http import Downloader, is_loopback
from picoline.core.errors import TooLargeError
from tests.doubles.loopback import LoopbackServer, Response


@pytest.mark.parametrize(
    ("url", "loosely", "strictly"),
    [
        *((url, True, True) for url in ("http://127.0.0.1:1/api", "http://localhost", "http://[::1]:1")),
        *((f"http://{host}", True, False) for host in ("0.0.0.0", "127.0.0.2", "a.localhost", "a@localhost")),
        *((url, False, False) for url in (None, "https://127.0.0.1.example.org", "http://[")),
    ],
)
def test_what_counts_as_this_machine(url, loosely, strictly):
    assert (is_loopback(url), is_loopback(url, strict=True)) == (loosely, strictly)


def test_the_limit_counts_a_compressed_reply_as_unpacked():
    packed = Response(gzip.compress(b"a" * 5000), headers={"Content-Encoding": "gzip"})
    with LoopbackServer(packed) as server:
        assert Downloader("It", timeout=5, seconds=5, max_bytes=5000).fetch(server.url).body == b"a" * 5000
        with pytest.raises(TooLargeError):
            Downloader("It", timeout=5, seconds=5, max_bytes=4999).fetch(server.url)


def test_a_proxy_never_sees_a_loopback_request(monkeypatch):
    with LoopbackServer() as proxy, LoopbackServer(Response(b"direct")) as server:
        monkeypatch.setenv("http_proxy", proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert Downloader("It", timeout=5, seconds=5, max_bytes=99).fetch(server.url).body == b"direct"
