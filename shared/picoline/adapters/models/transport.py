"""The HTTP behaviour that the model adapters share.

A server's own words are never passed on, since an error body may echo the key or the prompt.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from picoline.adapters.http import CONNECT_SECONDS, host_of, is_loopback
from picoline.adapters.retrying import Retries, TransientError
from picoline.core.messages import _
from picoline.core.ports.model import ModelUnavailableError

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")


def open_client(base_url: str | None, timeout: float, *, setting: str) -> "httpx.Client":
    """A client that follows no redirect, and reaches this machine without any proxy."""
    import httpx

    if base_url and not host_of(base_url):
        raise ModelUnavailableError(_("{setting} is not a valid address.", setting=setting))
    limits = httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS))

    def limit_time(request: httpx.Request) -> None:
        # google-genai sets one figure for every phase, which would wait a full timeout for a dead host.
        request.extensions["timeout"] = limits.as_dict()

    # httpx ignores proxy variables once it is given a transport.
    direct = httpx.HTTPTransport() if is_loopback(base_url) else None
    return httpx.Client(transport=direct, follow_redirects=False, event_hooks={"request": [limit_time]})


def check_key(key: str | None, *, setting: str) -> None:
    """A key that cannot go in a header would be quoted in the HTTP library's error."""
    if key and not (key.isascii() and key.isprintable() and key == key.strip()):
        raise ModelUnavailableError(
            _("{setting} holds a character that no key has. Copy it again.", setting=setting)
        )


def with_retries(retries: Retries, call: Callable[[], T], *, service: str, setting: str) -> T:
    import httpx

    def attempt() -> T:
        try:
            return call()
        except httpx.ReadTimeout:
            raise TransientError(
                _("{service_phrase} did not answer in time.", service_phrase=service)
            ) from None
        except httpx.RequestError as error:
            cause = type(error).__name__
            raise TransientError(
                _(
                    "{service_phrase} could not be reached ({cause}). Check {reason}",
                    service_phrase=service,
                    cause=cause,
                    reason=f"{setting}.",
                )
            ) from None

    try:
        return retries.run(attempt)
    except TransientError as error:
        wait = (
            _("It asks for a wait of {seconds} s.", seconds=f"{error.retry_after:.0f}")
            if error.retry_after
            else _("Try again later.")
        )
        raise ModelUnavailableError(f"{error} {wait}") from None


def busy(service: str, status: int, retry_after: float) -> TransientError:
    return TransientError(
        _(
            "{service_phrase} is over its rate limit or quota (HTTP {status}).",
            service_phrase=service,
            status=status,
        )
        if status == 429
        else _("{service_phrase} is unavailable (HTTP {status}).", service_phrase=service, status=status),
        retry_after,
    )


class Relay:
    """Passes a reply on piece by piece."""

    def __init__(self, service: str, on_text: Callable[[str], None]) -> None:
        self.text = ""
        self._service = service
        self._on_text = on_text

    def send(self, piece: str) -> None:
        if piece:
            self.text += piece
            self._on_text(piece)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Once a piece is out, a failure is final: another try would start the reply again."""
        import httpx

        try:
            yield
        except (httpx.RequestError, TransientError):
            if not self.text:
                raise
            raise ModelUnavailableError(
                _("{service_phrase} broke off its reply. Try again later.", service_phrase=self._service)
            ) from None


def event_data(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The data lines of server-sent events. Split as bytes, since as text U+2028 would end a line."""
    rest = b""
    for block in chain(blocks, [b"\n"]):
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()):
                yield data
