"""The papers that typed text names: by DOI, by PMID, by title, or by author and year."""

import re
from dataclasses import dataclass, field
from itertools import combinations

from picoline.core.messages import _
from picoline.core.ports.fulltext import Column, Index
from picoline.literature.library.by_words.entries import (
    bare_title_tag,
    doi_tag,
    surname_tag,
    tag,
    tagged,
    title_tag,
)
from picoline.literature.library.by_words.records import ReadAs
from picoline.literature.library.by_words.words import words
from picoline.literature.library.formats.identifiers import doi_in, doi_linked, pmid_linked
from picoline.literature.library.formats.markup import without_markup
from picoline.search.syntax.pasted_lines import tidy
from picoline.search.syntax.pubmed.names import SPELLINGS

_LONGEST_TEXT = 5_000
_TELLING_WORDS = 5
"""Fewer words are a topic, even where a title holds them."""
_OPENING_WORDS = 5
"""Of a citation: its number, any initials, and the surname."""
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d(?!\d)")

_LABELLED_PMIDS = re.compile(
    r"\b(?:pmids?|pubmed ?id|pubmed(?=:))[ :#=-]{0,4}(\d{1,9}(?:[ ,;]{1,3}\d{5,9})*)\b", re.I
)
_BETWEEN_IDENTIFIERS = re.compile(r" |[,;](?=10\.\d{4}|doi:|http)")
_AFTER_A_LINKED_DOI = re.compile(r"(?:v\d+)?(?:/|\.(?=[a-z])|$)")
"""A publisher's link may go on with "/full", ".pdf" or "v2"."""
_AUTHOR_YEAR = re.compile(
    r"[(\[]?(?P<names>[^\d()\[\]]{2,80}?)(?:,? (?:et\.? al|a kol|and colleagues)\b)?[ .,_]*"
    r"[(\[]?(?P<year>(?:1[6-9]|20)\d\d)[a-z]?[)\]]?\.?",
    re.I,
)
_INITIALS = re.compile(r",? (?:[A-Z]{1,3}|(?:[^\W\d]\b[. -]{0,2}){1,4})$")
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |[,;] (?=\w[^\W\dA-Z]|[A-Z]')")
_BETWEEN_PARTS = re.compile(r"(?<=[.?!\]\"]) | (?=[\[(\"])")
_OPERATOR = re.compile(r"\b(?:AND|OR|NOT)\b")
_TAG = re.compile(r"\[ ?([^\[\]:]{1,40})[:\]]")


@dataclass(frozen=True, slots=True)
class Named:
    read_as: ReadAs = "query"
    rows: list[int] = field(default_factory=list)
    """Likeliest first."""
    is_only_identifiers: bool = False

    def described(self, *, others: bool) -> str:
        """`others` says that the text also finds other articles, as a query."""
        reading = {
            "query": _("Read as a PubMed query."),
            "doi": _("Read as a DOI."),
            "pmid": _("Read as a PMID."),
            "title": _("Read as a title."),
            "author_year": _("Read as an author and a year."),
        }[self.read_as]
        if self.rows and others:
            return _("{reason} The other articles match it as a PubMed query.", reason=reading)
        return reading


def papers_named(typed: str, index: Index) -> Named:
    """Text that uses PubMed's syntax names a paper only if that very syntax is in its title."""
    if len(typed) > _LONGEST_TEXT:
        return Named()
    text = " ".join(tidy(without_markup(typed)).split())
    identified = _identified(text, index)
    if identified.rows or identified.is_only_identifiers:
        return identified
    if rows := _titled(text, index) or _cited(text, index):
        return Named("title", rows)
    if not _is_syntax(text) and (by_author := _written(text, index)):
        return Named("author_year", by_author)
    return Named()


def _is_syntax(text: str) -> bool:
    has_tag = any(name.strip().lower() in SPELLINGS for name in _TAG.findall(text))
    return has_tag or "*" in text or bool(_OPERATOR.search(text))


def _identified(text: str, index: Index) -> Named:
    """A list of identifiers, or a citation that holds one."""
    if text.isdecimal():
        rows = tagged(index, [tag("pmid", text.lstrip("0"))])
        return Named("pmid", sorted(rows)) if rows else Named()
    pmids = words(" ".join(_LABELLED_PMIDS.findall(text)))
    dois, rest = [], []
    for piece in _BETWEEN_IDENTIFIERS.split(_LABELLED_PMIDS.sub(" ", text)):
        if pmid := pmid_linked([piece]):
            pmids.append(pmid)
        elif (doi := doi_in(piece)) and not _is_syntax(doi):
            dois.append(
                _shortenings(doi) if piece.startswith(("http", "www.")) and not doi_linked([piece]) else [doi]
            )
        else:
            rest.append(piece)
    is_list = set(words(" ".join(rest))) <= {"or", "doi"}
    if not (dois or pmids) or (not is_list and _is_syntax(" ".join(rest))):
        return Named()
    rows = tagged(index, (tag("pmid", pmid.lstrip("0")) for pmid in pmids))
    for spellings in dois:
        rows |= next(filter(None, (tagged(index, [doi_tag(doi)]) for doi in spellings)), set())
    return Named("doi" if dois else "pmid", sorted(rows), is_list)


def _shortenings(doi: str) -> list[str]:
    """Longest first."""
    return [doi, *reversed([doi[: cut.start()] for cut in _AFTER_A_LINKED_DOI.finditer(doi)])]


def _titled(text: str, index: Index) -> list[int]:
    """The whole title; failing that, a long piece of one, or one within a citation."""
    typed = words(text)
    if not typed:
        return []
    whole = tagged(index, [title_tag(text)])
    if _is_syntax(text):
        # "aspirin NOT warfarin" asks to be spared the paper "Aspirin, not warfarin".
        is_exclusion = " NOT " in text and len(typed) < _TELLING_WORDS and not text.isupper()
        return sorted(whole & tagged(index, [tag("has", "capital not")]) if is_exclusion else whole)
    rows = whole | tagged(index, [bare_title_tag(text)])
    if not rows and len(typed) >= _TELLING_WORDS:
        rows = index.having([typed], [Column.TITLE]) or tagged(index, map(bare_title_tag, _long_parts(text)))
    return sorted(rows, key=lambda row: (row not in whole, row))


def _long_parts(text: str) -> list[str]:
    """Each run of up to four of its sentences and brackets."""
    parts = _BETWEEN_PARTS.split(text)
    runs = (" ".join(parts[start : start + size]) for start in range(len(parts)) for size in range(1, 5))
    return [run for run in runs if len(words(run)) >= _TELLING_WORDS]


def _cited(text: str, index: Index) -> list[int]:
    """A citation in any style opens with the first author, and holds the year and the whole title."""
    typed = words(text)
    spans = combinations(range(_OPENING_WORDS + 1), 2)
    leading = tagged(index, (surname_tag(" ".join(typed[start:end]), first=True) for start, end in spans))
    years = set(_YEAR.findall(text)) if leading else ()
    rows = {row for year in years for row in leading & _of_year(year, index)}
    titles = ((row, title.split()) for row, (title,) in index.texts(rows, [Column.TITLE]))
    fewest, said = _TELLING_WORDS if _is_syntax(text) else 1, f" {' '.join(typed)} "
    return sorted(row for row, title in titles if len(title) >= fewest and f" {' '.join(title)} " in said)


def _of_year(year: str, index: Index) -> set[int]:
    return index.published(f"{year}-01-01", f"{year}-12-31")


def _written(text: str, index: Index) -> list[int]:
    """First authors lead, and among them those who are spelt as typed."""
    if not (cited := _AUTHOR_YEAR.fullmatch(text)):
        return []
    name, *others = _BETWEEN_NAMES.split(cited["names"])
    surname = _INITIALS.sub("", name)
    leading = tagged(index, [surname_tag(surname, first=True)])
    rows = leading | tagged(index, [surname_tag(surname, first=False)])
    for other in others:
        rows &= index.having([words(_INITIALS.sub("", other))], [Column.AUTHORS])
    if not rows:
        return []
    rows &= _of_year(cited["year"], index)
    as_typed = index.having([words(name), words(f"{name[len(surname) :]} {surname}")], [Column.AUTHORS])
    return sorted(rows, key=lambda row: (row not in leading, row not in as_typed, row))
