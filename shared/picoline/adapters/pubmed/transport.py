"""One E-utilities call: paced, retried and bounded in time, with the key kept out of every address."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import urlencode

from picoline.adapters.http import Download, Downloader, host_of
from picoline.adapters.pubmed.replies import calls_query_invalid
from picoline.adapters.retrying import TRANSIENT_STATUSES, Retries, TransientError
from picoline.core.errors import InputError, ServiceError, TooLargeError
from picoline.core.messages import _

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
        self._downloader = Downloader("PubMed", timeout, seconds=2 * timeout, max_bytes=_MOST_REPLY_BYTES)

    def call(self, utility: str, parameters: dict[str, str], read: Callable[[bytes], T]) -> T:
        """`read` raises TransientError for a body that is worth asking for again."""
        identity = {"tool": "picoline", "email": self._caller.email, "api_key": self._caller.api_key}
        form = {"db": "pubmed", **parameters, **{name: value for name, value in identity.items() if value}}
        encoded = urlencode(form, errors="replace")
        try:
            return self._retries.run(lambda: read(self._attempt(utility, encoded)))
        except TransientError as error:
            # No longer transient, so that no outer loop multiplies the attempts.
            raise ServiceError(_("{reason} Try again later.", reason=error)) from None

    def _attempt(self, utility: str, form: str) -> bytes:
        if not host_of(self._base_url):
            raise InputError(_("PICOLINE_PUBMED_URL is not a valid address."))
        url = f"{self._base_url}/{utility}.fcgi"
        # Libraries and proxies log addresses, so a key travels only in a body.
        posted = self._caller.api_key or len(form) > _LONGEST_GET
        self._wait_for_turn()
        try:
            reply = self._downloader.fetch(url, form) if posted else self._downloader.fetch(f"{url}?{form}")
        except TooLargeError as error:
            raise ServiceError(str(error)) from None  # The caller's input is not at fault.
        if utility == "esearch" and reply.status in (200, 400) and calls_query_invalid(reply.body):
            raise InputError(_("PubMed calls this query invalid. Check its brackets, quotes and tags."))
        _check_status(reply)
        return reply.body


def _check_status(reply: Download) -> None:
    status, wait = reply.status, reply.retry_after
    if status == 200:
        return
    if status == 429:
        raise TransientError(_("PubMed is throttling requests (HTTP 429)."), wait)
    if status in (413, 414):
        raise TooLargeError(_("The query is too long for PubMed."))
    if b"api key" in reply.body[:500].lower():
        raise ServiceError(_("PubMed refused the key (HTTP {status}). Check NCBI_API_KEY.", status=status))
    # E-utilities also answers 400 when its own back end fails.
    if status in TRANSIENT_STATUSES or status == 400 or status >= 500:
        raise TransientError(_("PubMed is down or failing (HTTP {status}).", status=status), wait)
    raise ServiceError(
        _("PubMed is down or refuses this caller (HTTP {status}). Check PICOLINE_PUBMED_URL.", status=status)
    )
