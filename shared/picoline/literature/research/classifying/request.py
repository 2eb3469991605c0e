"""A message as a request for literature: its PMIDs, or its topic, journal, kinds of article and count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import islice

from picoline.core.storage import now
from picoline.language.cues import Span
from picoline.literature.research.classifying.dates import Period, take_period, without
from picoline.literature.research.classifying.denials import Denials, take_denials
from picoline.literature.research.classifying.text import (
    CUES,
    NUMBER,
    TAKEN,
    Text,
    number_of,
    read_topic,
    whole,
)
from picoline.literature.research.records import MAX_RESULTS, OR_JOURNAL, ResearchFilters, ResearchQuery

_NO_REQUEST_ALONE = {"guideline"}
# PubMed files narrower kinds under these too, so excluding one would lose a kind that was asked for.
_WIDE_TYPES = {"review", "clinical_trial"}
_MOST_JOURNALS = 10
_DEFAULT_RESULTS = ResearchFilters().max_results

_IN = r"(?:(?:in|from|v|ve|z|ze) (?:the )?|[במ]-?)"
_PUBLISHED_IN = rf"(?:published|publikovan\w+|vysl\w+) {_IN}"
_CAPITALS = r"(?: (?:(?:of|and|the|in|&) ){0,2}(?!About\b|On\b|O\b)[A-Z][\w&-]*){0,8}"
_NAME = re.compile(
    rf"[\"„“']([^\"„“”']{{1,100}})[\"“”']"
    rf"|((?:[Tt]he )?\w[\w&-]*(?: (?:lékař\w+|českých|praxi)){{0,2}}{_CAPITALS})"
)
_REST_OF_NAME = re.compile(_CAPITALS.replace("of|and|the|in|&", "of|and|the|&"))
_LONGEST_OPENING = 200
_ENGLISH = re.compile(
    r"(?i)\b(?:the|and|with|in|of|for|what|how|about|more|only|thanks|since|is|does|studies|papers?|trials)\b"
)

MAX_DIGITS = 9
_AND = r"(?:and|or|nebo|a|i|ו-?|&)"
_LABELLED = re.compile(
    r"(?:(?<![a-z])(?:pmid[a-z]{0,2}|pubmed[ -]?ids?|pubmed(?=:? ?\d{5}))"
    r"[ :#=.(\[-]{0,4}(?:cislo |c\. ?|no\. ?)?"
    r"|pubmed\.(?:ncbi\.nlm\.nih\.)?gov/|ncbi\.nlm\.nih\.gov/(?:m/)?pubmed/|europepmc\.org/\w{1,10}/med/)"
    r"(?P<id>\d+)(?!\w)|(?<!\d)(?P<tagged>\d+) ?\[(?:pmid|uid)\]"
)
_NEXT = re.compile(rf"(?: ?[,;/] ?| )(?:{_AND} ?)?(\d+)(?![\w%]| (?:{CUES.any('units')})\b)")
_ENDS_AN_ITEM = re.compile(rf" ?(?:$|[,;?)]|\.(?!\d)|{_AND} ?\d)")
_BARE = re.compile(rf"\d{{7,8}}(?:[ ,;]{{1,3}}(?:{_AND} ?)?\d{{7,8}})*")


@dataclass
class Unwanted:
    types: list[str] = field(default_factory=list)
    journals: list[str] = field(default_factory=list)
    not_applied: list[str] = field(default_factory=list)
    """The words of denied filters that cannot safely be excluded."""
    lifted: set[str] = field(default_factory=set)
    """The kinds of filter that need no longer hold."""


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
    unwanted: Unwanted = field(default_factory=Unwanted)
    message: str = ""
    rest: str = ""
    """The message with its filters and research words blanked."""
    topic_spans: list[Span] = field(default_factory=list)
    """Where the topic stands in that."""

    @property
    def reads_as_english(self) -> bool:
        return bool(_ENGLISH.search(self.message)) and not self.is_czech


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
        return _lookup(numbers, is_czech, message)
    places = _filter_places(Text(message), today)
    denials = take_denials(text, places) if places else Denials()
    period = take_period(text, today)
    journal = take_journal(text)
    types = take_article_types(text)
    newest = bool(text.take(CUES.any("newest")))
    unwanted, period = _read_denials(denials, text, types, period, today)
    asks = _take_research_words(text) or bool(set(take_article_types(Text(message))) - _NO_REQUEST_ALONE)
    count = take_count(text)
    topic = read_topic(text)
    if numbers := bare_pmids(topic.text):
        return _lookup(numbers, is_czech, message)
    filters = ResearchFilters(
        date_range=(period[0].isoformat(), period[1].isoformat()) if period else None,
        article_type=types,
        journal=journal,
        max_results=_DEFAULT_RESULTS if count is None else min(max(count, 1), MAX_RESULTS),
        latest=newest or bool(whole(CUES.any("new")).search(topic.wording)),
    )
    query = ResearchQuery(query_text=_storable(topic.text or text.original), filters=filters)
    return Request(
        query,
        asks,
        topic.text,
        count_asked=count,
        is_czech=is_czech,
        unwanted=unwanted,
        message=text.original,
        rest=text.rest(),
        topic_spans=topic.spans,
    )


def _filter_places(text: Text, today: date) -> dict[Span, str]:
    """Where the readers find a filter, and its kind."""
    take_period(text, today)
    places = dict.fromkeys(text.taken, "period")
    for _ in range(_MOST_JOURNALS):
        if take_journal(text):
            places[text.taken[-1]] = "journal"
    take_article_types(text)
    places = dict.fromkeys(text.taken, "type") | places
    return places | {match.span(): "newest" for match in text.take(CUES.any("newest"))}


def _read_denials(
    denials: Denials, text: Text, types: list[str], period: Period | None, today: date
) -> tuple[Unwanted, Period | None]:
    unclear = [text.original[start:end] for start, end in denials.unclear]
    unwanted = Unwanted(not_applied=unclear, lifted=denials.lifted)
    for piece, (start, end) in denials.plain.items():
        words = text.original[piece.start : piece.end]
        if piece.kind == "period" and (rest := without(period, Text(words), today)):
            period = rest
        elif piece.kind == "journal" and (name := take_journal(Text(words))) and " and " not in name:
            unwanted.journals.append(name)
        elif piece.kind == "type" and _can_exclude(kinds := take_article_types(Text(words)), types):
            unwanted.types += kinds
        else:
            unwanted.not_applied.append(text.original[start:end])
    return unwanted, period


def _can_exclude(kinds: list[str], wanted: list[str]) -> bool:
    return bool(kinds) and not (wanted and _WIDE_TYPES.union(wanted).intersection(kinds))


def _take_research_words(text: Text) -> bool:
    topical = {place for match in text.find(CUES.any("not_papers")) for place in range(*match.span())}
    spans = [match.span() for match in text.find(CUES.any("papers")) if match.start() not in topical]
    text.blank(spans)
    return bool(spans)


def _lookup(numbers: list[str], is_czech: bool, message: str) -> Request:
    pmids = [number for number in numbers if is_pmid(number)]
    bad = [number for number in numbers if not is_pmid(number)]
    if not pmids:
        return Request(None, bad_pmids=bad, is_czech=is_czech, message=message)
    filters = ResearchFilters(max_results=min(max(len(pmids), _DEFAULT_RESULTS), MAX_RESULTS))
    query = ResearchQuery(query_text=", ".join(pmids), query_type="pmid_lookup", filters=filters)
    return Request(query, True, pmids=pmids, bad_pmids=bad, is_czech=is_czech, message=message)


def _storable(text: str) -> str:
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def take_journal(text: Text) -> str | None:
    known = rf"{_IN}(?P<name>{CUES.any('known_journals')})(?:u|e)?"
    for pattern in (known, rf"{_PUBLISHED_IN}(?P<name>{CUES.any('wordlike_journals')})"):
        for match in text.find(pattern)[:1]:
            if listed := list(islice(_listed_journals(text, match), _MOST_JOURNALS)):
                text.blank([(match.start(), listed[-1][1])])
                return OR_JOURNAL.join(name for name, _end in listed)
    for match in text.find(rf"(?:{CUES.any('journal')})(?= (?!(?:{CUES.any('about')}|articles?)\b))")[:1]:
        limit = text.folded.find(TAKEN, match.end())
        if name := _NAME.match(text.original, match.end() + 1, limit if limit > 0 else len(text.original)):
            written = name[1] or name[2]
            if any(letter.isalnum() for letter in written):
                text.blank([(match.start(), name.end())])
                return written.strip()
    return None


def _listed_journals(text: Text, match: re.Match[str] | None) -> Iterator[tuple[str, int]]:
    """ "In the Lancet, BMJ or JAMA Cardiology": each name, and where it ends."""
    following = re.compile(
        rf"(?:, | ?/ ?|,? {_AND} ?)(?:{_IN}|the )?(?P<name>{CUES.any('known_journals')})(?:u|e)?(?!\w)"
    )
    while match:
        rest = _REST_OF_NAME.match(text.original, match.end())
        end = rest.end() if rest and TAKEN not in text.folded[slice(*rest.span())] else match.end()
        after = following.search(text.folded, match.end())
        after = after if after and after.start() <= end else None
        more = text.original[match.end() : after.start() if after else end]
        if not more and match["name"] == "journal":
            return
        yield text.original[slice(*match.span("name"))] + more, match.end() + len(more)
        match = after


def take_article_types(text: Text) -> list[str]:
    found = {name: text.take(pattern) for name, pattern in CUES.each("article_types").items()}
    return sorted((name for name in found if found[name]), key=lambda name: found[name][0].start())


def take_count(text: Text) -> int | None:
    """Once the research words are taken. The numbers in "type 2 studies" and "phase 3 trials" stay."""
    counted = rf"(?P<n>{NUMBER})(?: (?:{CUES.any('qualities')})){{0,3}} (?:{CUES.any('results')}|(?={TAKEN}))"
    for match in text.find(rf"(?P<cue>(?:{CUES.any('at_most')}) )?{counted}")[:20]:
        if match["cue"] or _opens_a_request(text.folded[: match.start()]):
            has_noun = match[0][-1] != " "
            text.blank([(match.start(), match.end() if has_noun else match.end("n"))])
            return number_of(match["n"])
    closing = text.take(rf"(?:max(?:imum|imalne)?\.?|top|limit:?) (?P<n>{NUMBER})(?=[ .?!)]{{0,3}}$)")
    return number_of(closing[0]["n"]) if closing else None


def _opens_a_request(before: str) -> bool:
    if before.endswith((", ", "; ", ". ", "(")):
        return True
    wording = whole(CUES.any("asking", "qualities", "padding", "links"))
    return len(before) <= _LONGEST_OPENING and not re.search(r"\w", wording.sub("", before))


def labelled_pmids(text: Text) -> list[str]:
    """Each number whole, however long."""
    found: list[str] = []
    for match in _LABELLED.finditer(text.folded):
        found.append(match["id"] or match["tagged"])
        end = match.end()
        while (following := _NEXT.match(text.folded, end)) and _is_listed(following, found[-1]):
            found.append(following[1])
            end = following.end()
    return _distinct(found)


def bare_pmids(topic: str) -> list[str]:
    """A topic of nothing but numbers too long for a year, and not round like a dose."""
    numbers = re.findall(r"\d+", topic) if _BARE.fullmatch(topic) else []
    return [] if any(number.endswith("00000") for number in numbers) else _distinct(numbers)


def is_pmid(number: str) -> bool:
    return number.isascii() and len(number) <= MAX_DIGITS and number != "0"


def _is_listed(match: re.Match[str], last: str) -> bool:
    if len(match[1]) > 4:
        return True
    is_alike = len(match[1]) == len(last) or bool(_ENDS_AN_ITEM.match(match.string, match.end()))
    return is_alike and not re.fullmatch(r"(?:19|20)\d\d", match[1])


def _distinct(numbers: list[str]) -> list[str]:
    return list(dict.fromkeys(number.lstrip("0") or "0" for number in numbers))
