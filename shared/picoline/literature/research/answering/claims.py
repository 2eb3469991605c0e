"""Checks a model's claim against the abstract that it cites."""

import re

from pydantic import BaseModel

from picoline.core.ports.articles import Article
from picoline.language.quantities.numbers import spelt_numbers
from picoline.language.rendering import Language
from picoline.literature.research.answering.conclusions import sentence_around
from picoline.literature.research.records import Support
from picoline.literature.research.translating.checking import is_in
from picoline.literature.research.translating.figures import read_figures

LEAST_QUOTED_WORDS = 5
LEAST_QUOTED_LENGTH = 25
MAX_CLAIM_LENGTH = 600

_MARK = re.compile(r" ?\[(\d{1,4}(?:[,;–-] ?\d{1,4}){0,9})\]")
_REFERENCE = re.compile(r"https?:|www\.|\bdoi\b|\bPMID\b|\bet al\b|\]\(|<[A-Za-z/]", re.IGNORECASE)
_SPLITS_A_WORD = re.compile(r"\w\|\w|\d\|[.,·]\d|\d[.,·]\|\d|[-−]\|\d")


class Claim(BaseModel):
    citation: int
    quote: str
    claim: str


def supported(claim: Claim, article: Article, language: Language) -> Support | None:
    text = " ".join(claim.claim.split())
    if any(mark != str(claim.citation) for mark in _MARK.findall(text)):
        return None
    text = _MARK.sub("", text).strip()
    if not 0 < len(text) <= MAX_CLAIM_LENGTH or _REFERENCE.search(text) or not is_in(language, text):
        return None
    span = _find(claim.quote, article.abstract)
    if span is None or article.pmid is None:
        return None
    # A quote that starts after "There was no evidence that" would show the opposite of its sentence.
    start, end = sentence_around(article.abstract, *span)
    quote = article.abstract[start:end]
    if not _has_numbers_of(text, quote, article, language):
        return None
    return Support(
        citation_num=claim.citation, pmid=article.pmid, claim=text, quote=quote, start=start, end=end
    )


def _find(quote: str, abstract: str) -> tuple[int, int] | None:
    """Letter for letter, though a thin space may be copied as an ordinary one."""
    quote, abstract = (re.sub(r"\s", " ", text) for text in (quote.strip(), abstract))
    if len(quote) < LEAST_QUOTED_LENGTH or len(quote.split()) < LEAST_QUOTED_WORDS:
        return None
    if (start := abstract.find(quote)) < 0:
        return None
    end = start + len(quote)
    edges = (f"{abstract[max(0, edge - 2) : edge]}|{abstract[edge : edge + 2]}" for edge in (start, end))
    return None if any(map(_SPLITS_A_WORD.search, edges)) else (start, end)


def _has_numbers_of(text: str, quote: str, article: Article, language: Language) -> bool:
    """A number that is part of a name, as in "type 2", may come from anywhere in the record."""
    record = read_figures(f"{article.title}\n{article.abstract}", "en")
    quoted, names = read_figures(quote, "en"), [each for each in record if each.is_name]
    in_words = spelt_numbers(quote)
    return all(
        any(each.matches(claimed) for each in quoted)
        or any(each.matches(claimed) and claimed.unit in ((), each.implied_unit) for each in names)
        or (claimed.value in in_words and not claimed.negative and claimed.unit != ("%",))
        for claimed in read_figures(text, language, {each.value for each in (*quoted, *names)})
    )
