"""What the model adapters share when a reply is streamed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

from picoline.adapters.retrying import TransientError
from picoline.core.messages import _
from picoline.core.ports.model import ModelUnavailableError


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
