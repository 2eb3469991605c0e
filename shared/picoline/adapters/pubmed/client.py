"""Searches PubMed, fetches its records and follows its links."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from picoline.adapters.pubmed import replies
from picoline.adapters.pubmed.transport import Eutils
from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.literature import MOST_REACHABLE, Fetched, Hits, Link

FETCHED_AT_ONCE = 200
MOST_WILDCARDS = 256
_SORTS = {"relevance": "relevance", "date": "pub_date"}
_LINK_NAMES = {"similar": "pubmed_pubmed", "citing": "pubmed_pubmed_citedin", "cited": "pubmed_pubmed_refs"}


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
