"""A scripted HTTP server on 127.0.0.1, for testing adapters through their real clients."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass(frozen=True)
class Received:
    method: str
    path: str
    query: dict[str, list[str]]
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass(frozen=True)
class Response:
    body: object = b""
    """Bytes and text are sent as they are, anything else as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


HANG_UP = Response(status=-1)
"""Closes the connection without answering."""
STALL = Response(status=-2)
"""Keeps the connection open, silent, until the server stops."""


class LoopbackServer:
    """Answers with each step of its script in turn, and repeats the last.

    A step is a Response or a function from Received to Response.

        with LoopbackServer(Response(status=503), Response({"ok": True})) as server:
            fetch(server.url)
            assert len(server.requests) == 2
    """

    def __init__(self, *script: Response | Callable[[Received], Response]):
        self.requests: list[Received] = []
        self._script = list(script) or [Response(status=404)]
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def script(self, *steps):
        with self._lock:
            self._script = list(steps)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            step = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        response = step(request) if callable(step) else step
        if response is STALL:
            self._stopping.wait()
        return response


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        address = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        request = Received(self.command, address.path, parse_qs(address.query), headers, sent)
        response = self.server.owner._answer(request)
        if response is HANG_UP or response is STALL:
            return
        body, kind = _encode(response.body)
        self.send_response(response.status)
        defaults = {"content-type": kind, "content-length": str(len(body))}
        for name, value in (defaults | {k.lower(): v for k, v in response.headers.items()}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *_):
        pass


def _encode(body):
    if isinstance(body, bytes):
        return body, "application/octet-stream"
    if isinstance(body, str):
        return body.encode(), "text/plain; charset=utf-8"
    return json.dumps(body).encode(), "application/json"
