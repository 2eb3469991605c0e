"""PubMed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, Protocol

from picoline.core.ports.articles import Article

MOST_REACHABLE = 9_999
"""PubMed counts every hit, but lists only this many of one search."""
DISCLAIMER_URL = "https://www.ncbi.nlm.nih.gov/About/disclaimer.html"

Where = Literal["pubmed", "library"]
"""The two places where a search can be run."""
Link = Literal["similar", "citing", "cited"]


@dataclass(frozen=True)
class Hits:
    count: int
    pmids: list[str]
    warnings: list[str] = field(default_factory=list)
    """PubMed's own, as sentences."""
    not_found: list[str] = field(default_factory=list)
    """The phrases that those warnings name."""
    translation: str = ""
    """The query as PubMed understood it."""


@dataclass(frozen=True)
class Fetched:
    articles: list[Article]
    """In the order asked for."""
    missing: list[str]


class Literature(Protocol):
    """Every method raises ServiceError in an outage, and never answers one with an empty result."""

    def search(
        self,
        query: str,
        *,
        limit: int,
        sort: Literal["relevance", "date"] = "relevance",
        entered: tuple[date, date] | None = None,
    ) -> Hits:
        """A limit of 0 only counts. `entered` keeps records that entered PubMed within those days."""

    def fetch(self, pmids: Sequence[str]) -> Fetched: ...

    def linked(self, pmid: str, link: Link) -> list[str]: ...
