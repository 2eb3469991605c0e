"""One E-utilities call: paced, retried and bounded in time, with the key kept out of every address."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlencode

from picoline.adapters.models.transport import open_client
from picoline.adapters.pubmed.replies import calls_query_invalid
from picoline.adapters.retrying import TRANSIENT_STATUSES, Retries, TransientError, seconds_to_wait
from picoline.core.errors import InputError, ServiceError, TooLargeError
from picoline.core.ports.model import ModelUnavailableError

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")
EUTILS_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
_LONGEST_GET = 1000
_MOST_REPLY_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Caller:
    """Who NCBI is told is calling."""

    email: str | None = None
    api_key: str | None = field(default=None, repr=False)


class Eutils:
    def __init__(
        self,
        base_url: str | None,
        caller: Caller,
        wait_for_turn: Callable[[], None],
        *,
        retries: Retries | None = None,
        timeout: float = 15,
    ) -> None:
        self._base_url = (base_url or EUTILS_URL).rstrip("/")
        self._caller = caller
        self._wait_for_turn = wait_for_turn
        self._retries = retries or Retries(attempts=4, budget=15)
        self._timeout = timeout
        self._lock = threading.Lock()
        self._client: httpx.Client | None = None

    def call(self, utility: str, parameters: dict[str, str], read: Callable[[bytes], T]) -> T:
        """`read` raises TransientError for a body that is worth asking for again."""
        identity = {"tool": "picoline", "email": self._caller.email, "api_key": self._caller.api_key}
        form = {"db": "pubmed", **parameters, **{name: value for name, value in identity.items() if value}}
        encoded = urlencode(form, errors="replace")
        try:
            return self._retries.run(lambda: read(self._attempt(utility, encoded)))
        except TransientError as error:
            # No longer transient, so that no outer loop multiplies the attempts.
            raise ServiceError(f"{error} Try again later.") from None

    def _attempt(self, utility: str, form: str) -> bytes:
        import httpx

        client = self._pooled_client()
        self._wait_for_turn()
        try:
            response, body = self._exchange(client, f"{self._base_url}/{utility}.fcgi", form)
        except httpx.ReadTimeout:
            failure = self._slow()
        except httpx.RequestError as error:
            failure = TransientError(f"PubMed is down or cannot be reached ({type(error).__name__}).")
        else:
            if utility == "esearch" and response.status_code in (200, 400) and calls_query_invalid(body):
                raise InputError("PubMed calls this query invalid. Check its brackets, quotes and tags.")
            _check_status(response, body)
            return body
        # Raised out here, where the library's error and the request it holds are not chained to it.
        raise failure

    def _exchange(self, client: "httpx.Client", url: str, form: str) -> tuple["httpx.Response", bytes]:
        # Libraries and proxies log addresses, so a key travels only in a body.
        if self._caller.api_key or len(form) > _LONGEST_GET:
            kind = {"Content-Type": "application/x-www-form-urlencoded"}
            request = client.stream("POST", url, content=form, headers=kind)
        else:
            request = client.stream("GET", f"{url}?{form}")
        deadline = time.monotonic() + 2 * self._timeout
        body = bytearray()
        with request as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise self._slow()
                if len(body) > _MOST_REPLY_BYTES:
                    raise ServiceError(f"PubMed's reply is larger than {_MOST_REPLY_BYTES >> 20} MB.")
        return response, bytes(body)

    def _pooled_client(self) -> "httpx.Client":
        with self._lock:
            if self._client is None:
                try:
                    self._client = open_client(self._base_url, self._timeout, setting="PICOLINE_PUBMED_URL")
                except ModelUnavailableError as error:
                    raise InputError(str(error)) from None
            return self._client

    def _slow(self) -> TransientError:
        return TransientError("PubMed is slow: it did not answer in time.")


def _check_status(response: "httpx.Response", body: bytes) -> None:
    status = response.status_code
    if status == 200:
        return
    wait = seconds_to_wait(response.headers.get("Retry-After"))
    if status == 429:
        raise TransientError("PubMed is throttling requests (HTTP 429).", wait)
    if status in (413, 414):
        raise TooLargeError("The query is too long for PubMed.")
    if b"api key" in body[:500].lower():
        raise ServiceError(f"PubMed refused the key (HTTP {status}). Check NCBI_API_KEY.")
    # E-utilities also answers 400 when its own back end fails.
    if status in TRANSIENT_STATUSES or status == 400 or status >= 500:
        raise TransientError(f"PubMed is down or failing (HTTP {status}).", wait)
    raise ServiceError(f"PubMed is down or refuses this caller (HTTP {status}). Check PICOLINE_PUBMED_URL.")
