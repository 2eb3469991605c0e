"""Searches PubMed, fetches its records and follows its links: paced, retried and bounded in time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, TypeVar
from urllib.parse import urlencode

from picoline.adapters.http import Download, Downloader, host_of
from picoline.adapters.pubmed import replies
from picoline.adapters.pubmed.replies import calls_query_invalid
from picoline.adapters.retrying import TRANSIENT_STATUSES, Retries, TransientError
from picoline.core.errors import InputError, ServiceError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.literature import MOST_REACHABLE, Fetched, Hits, Link

FETCHED_AT_ONCE = 200
MOST_WILDCARDS = 256
_SORTS = {"relevance": "relevance", "date": "pub_date"}
_LINK_NAMES = {"similar": "pubmed_pubmed", "citing": "pubmed_pubmed_citedin", "cited": "pubmed_pubmed_refs"}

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


class PubMed:
    def __init__(self, eutils: Eutils) -> None:
        self._eutils = eutils

    def search(
        self,
        query: str,
        *,
        limit: int,
        sort: Literal["relevance", "date"] = "relevance",
        entered: tuple[date, date] | None = None,
    ) -> Hits:
        if not query.strip():
            raise InputError(_("The query is empty."))
        # PubMed answers such a query as if it were down.
        if query.count("*") > MOST_WILDCARDS:
            raise TooLargeError(
                _("PubMed takes at most {most} wildcards (*) in a query.", most=MOST_WILDCARDS)
            )
        listed = max(0, min(limit, MOST_REACHABLE))
        parameters = {"term": query, "retmax": str(listed), "sort": _SORTS[sort], "retmode": "xml"}
        if entered:
            first, last = (day.isoformat().replace("-", "/") for day in entered)
            parameters |= {"datetype": "edat", "mindate": first, "maxdate": last}
        return self._eutils.call("esearch", parameters, lambda body: replies.hits(body, listed))

    def fetch(self, pmids: Sequence[str]) -> Fetched:
        wanted = list(dict.fromkeys(map(_checked, pmids)))
        # PubMed drops 0 from a list, and calls the list an error if nothing is left.
        possible = [pmid for pmid in wanted if pmid != "0"]
        found: dict[str | None, Article] = {}
        for start in range(0, len(possible), FETCHED_AT_ONCE):
            parameters = {"id": ",".join(possible[start : start + FETCHED_AT_ONCE]), "retmode": "xml"}
            found |= {one.pmid: one for one in self._eutils.call("efetch", parameters, replies.articles)}
        return Fetched(
            articles=[found[pmid] for pmid in wanted if pmid in found],
            missing=[pmid for pmid in wanted if pmid not in found],
        )

    def linked(self, pmid: str, link: Link) -> list[str]:
        own, name = _checked(pmid), _LINK_NAMES[link]
        parameters = {"dbfrom": "pubmed", "id": own, "linkname": name, "retmode": "xml"}
        linked = self._eutils.call("elink", parameters, lambda body: replies.links(body, name))
        return [other for other in dict.fromkeys(linked) if other != own]


def _checked(pmid: str) -> str:
    if not replies.PMID.fullmatch(pmid):
        raise InputError(_("{pmid} is not a PMID, which has 1 to 9 digits.", pmid=repr(pmid[:20])))
    return str(int(pmid))
