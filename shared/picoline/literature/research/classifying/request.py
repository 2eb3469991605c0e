"""A message as a request for literature."""

import re
from dataclasses import dataclass, field
from datetime import date

from picoline.core.storage import now
from picoline.literature.research.classifying.dates import take_period
from picoline.literature.research.classifying.filters import take_article_types, take_count, take_journal
from picoline.literature.research.classifying.pmids import bare_pmids, is_pmid, labelled_pmids
from picoline.literature.research.classifying.text import CUES, Text, whole
from picoline.literature.research.classifying.topic import read_topic
from picoline.literature.research.records import MAX_RESULTS, ResearchFilters, ResearchQuery

_NO_REQUEST_ALONE = {"guideline"}
_DEFAULT_RESULTS = ResearchFilters().max_results


@dataclass(frozen=True)
class Request:
    query: ResearchQuery | None
    """None for a blank message, or one whose only PMIDs cannot be real."""
    is_research: bool = False
    topic: str = ""
    pmids: list[str] = field(default_factory=list)
    bad_pmids: list[str] = field(default_factory=list)
    count_asked: int | None = None
    is_czech: bool = False
    """Its wording is Czech, whatever the topic is in."""


def classify_research_query(message: str, *, today: date | None = None) -> ResearchQuery | None:
    """None unless the message asks for literature. Raises InputError for a date that does not exist."""
    request = read_request(message, today or now().date())
    return request.query if request.is_research else None


def read_request(message: str, today: date) -> Request:
    """Reads any text as a search, and says whether it asked for one."""
    text = Text(message)
    if not text.original:
        return Request(None)
    is_czech = any(len(match[0]) > 3 for match in text.find(CUES.any("czech_papers", "czech_asking")))
    if numbers := labelled_pmids(text):
        return _lookup(numbers, is_czech)
    period = take_period(text, today)
    journal = take_journal(text)
    types = take_article_types(text)
    newest = bool(text.take(CUES.any("newest")))
    asks = _take_research_words(text) or bool(set(types) - _NO_REQUEST_ALONE)
    count = take_count(text)
    topic = read_topic(text)
    if numbers := bare_pmids(topic.text):
        return _lookup(numbers, is_czech)
    filters = ResearchFilters(
        date_range=(period[0].isoformat(), period[1].isoformat()) if period else None,
        article_type=types,
        journal=journal,
        max_results=_DEFAULT_RESULTS if count is None else min(max(count, 1), MAX_RESULTS),
        latest=newest or bool(whole(CUES.any("new")).search(topic.wording)),
    )
    query = ResearchQuery(query_text=_storable(topic.text or text.original), filters=filters)
    return Request(query, asks, topic.text, count_asked=count, is_czech=is_czech)


def _take_research_words(text: Text) -> bool:
    topical = {place for match in text.find(CUES.any("not_papers")) for place in range(*match.span())}
    spans = [match.span() for match in text.find(CUES.any("papers")) if match.start() not in topical]
    text.blank(spans)
    return bool(spans)


def _lookup(numbers: list[str], is_czech: bool) -> Request:
    pmids = [number for number in numbers if is_pmid(number)]
    bad = [number for number in numbers if not is_pmid(number)]
    if not pmids:
        return Request(None, bad_pmids=bad, is_czech=is_czech)
    filters = ResearchFilters(max_results=min(max(len(pmids), _DEFAULT_RESULTS), MAX_RESULTS))
    query = ResearchQuery(query_text=", ".join(pmids), query_type="pmid_lookup", filters=filters)
    return Request(query, True, pmids=pmids, bad_pmids=bad, is_czech=is_czech)


def _storable(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
