"""Reads E-utilities replies. Whatever is not a whole answer is a failure, never zero hits.

The words of an ERROR are not passed on, since they may echo the request and its key.
"""

import re
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError, fromstring

from picoline.adapters.retrying import TransientError
from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.literature import MOST_REACHABLE, Hits
from picoline.pubmed_xml import read_articles
from picoline.pubmed_xml.stream import Prolog

PMID = re.compile(r"[0-9]{1,9}")
_NOT_FOUND = ("PhraseNotFound", "QuotedPhraseNotFound")
_INVALID_QUERY = re.compile(r"invalid query|empty term|query syntax|syntax error", re.IGNORECASE)


def hits(body: bytes, limit: int) -> Hits:
    reply = _parse(body, "eSearchResult")
    count = reply.findtext("Count", "").strip()
    if not re.fullmatch(r"[0-9]{1,12}", count):
        raise _unusable(body, _("a reply with no count"))
    pmids = _pmids(body, reply.findall("IdList/Id"))
    if len(pmids) < min(int(count), limit, MOST_REACHABLE):
        raise _unusable(body, _("fewer PMIDs than it counted"))
    notes = [
        (note.tag, text)
        for note in reply.findall("ErrorList/*") + reply.findall("WarningList/*")
        if (text := (note.text or "").strip())
    ]
    return Hits(
        count=int(count),
        pmids=pmids[:limit],
        warnings=list(dict.fromkeys(_warning(*note) for note in notes)),
        not_found=list(dict.fromkeys(text for tag, text in notes if tag in _NOT_FOUND)),
        translation=reply.findtext("QueryTranslation", "").strip(),
    )


def articles(body: bytes) -> list[Article]:
    try:
        return list(read_articles(BytesIO(body)))
    except InputError:
        raise _unusable(body, _("an error or a broken reply in place of records")) from None


def links(body: bytes, name: str) -> list[str]:
    reply = _parse(body, "eLinkResult")
    if reply.find("LinkSet") is None:
        raise _unusable(body, _("a reply with no set of links"))
    return _pmids(body, reply.findall(f"LinkSet/LinkSetDb[LinkName='{name}']/Link/Id"))


def calls_query_invalid(body: bytes) -> bool:
    return bool(_INVALID_QUERY.search(_error_words(body)))


def _error_words(body: bytes) -> str:
    return body.partition(b"<ERROR>")[2].partition(b"</ERROR>")[0][:2000].decode(errors="replace")


def _parse(body: bytes, root: str) -> Element:
    try:
        Prolog().feed(body)
        reply = fromstring(body)
    except (InputError, ParseError):
        raise _unusable(body, _("a reply that is cut off or is not XML")) from None
    if reply.find(".//ERROR") is not None:
        raise _unusable(body, _("an error in place of an answer"))
    if reply.tag != root:
        raise _unusable(body, _("a page in place of an answer"))
    return reply


def _pmids(body: bytes, ids: list[Element]) -> list[str]:
    pmids = [(one.text or "").strip() for one in ids]
    if not all(map(PMID.fullmatch, pmids)):
        raise _unusable(body, _("a list that is not of PMIDs"))
    return pmids


def _warning(tag: str, text: str) -> str:
    return {
        "PhraseNotFound": _("PubMed did not find the term {text}.", text=text),
        "QuotedPhraseNotFound": _("PubMed did not find the quoted phrase {text}.", text=text),
        "FieldNotFound": _("PubMed does not know the field {text}.", text=text),
        "PhraseIgnored": _("PubMed ignored {text}.", text=text),
    }.get(tag, _("PubMed says: {text}", text=text))


def _unusable(body: bytes, what: str) -> TransientError:
    if b"rate limit exceeded" in body[:500].lower():
        return TransientError(_("PubMed is throttling requests."))
    return TransientError(_("PubMed seems to be down: it sent {reason}", reason=f"{what}."))
