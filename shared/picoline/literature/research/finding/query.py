"""A question as a PubMed query: its concepts and filters as parts, and what can be given up first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from picoline.language.cues import tables
from picoline.literature.research.classifying.dates import months_before
from picoline.literature.research.following.question import Question, Role
from picoline.literature.research.records import OR_JOURNAL, ResearchFilters
from picoline.search.builder.topic import TopicBuilder
from picoline.search.syntax.render import render
from picoline.search.syntax.tree import (
    DateRange,
    Field,
    Node,
    Not,
    PublicationType,
    Strategy,
    all_of,
    any_of,
    term,
)

_NAMES = tables(__file__, "names.toml")
_RECENT_MONTHS = 24
_LEAST_FIRST: tuple[Role, ...] = (
    "detail",
    "comparator",
    "other",
    "outcome",
    "people",
    "condition",
    "treatment",
)
_CORE = 2
"""So many concepts are never relaxed: a treatment without its disease is another question."""


class Part(NamedTuple):
    """A concept or a filter that every article must meet."""

    name: str
    node: Node
    role: Role | None = None
    """A filter has none."""


@dataclass(frozen=True)
class Search:
    concepts: list[Part]
    filters: list[Part]
    unwanted: Part | None = None
    recent: Part | None = None
    """The last two years, when only "latest" asked for them."""

    @property
    def parts(self) -> list[Part]:
        """PubMed's NOT needs something to take from."""
        first, *others = (*self.concepts, *self.filters)
        if self.unwanted:
            first = Part(f"{first.name} NOT {self.unwanted.name}", Not(first.node, self.unwanted.node))
        return [first, *others]

    @property
    def query(self) -> str:
        return query_of([*self.parts, *filter(None, [self.recent])])

    @property
    def limits(self) -> list[str]:
        """The filters by name."""
        return [each.name for each in self.filters] + ([f"NOT {self.unwanted.name}"] if self.unwanted else [])

    def spare(self) -> list[Part]:
        """The concepts that can be given up, the least important first. Of two alike, the later."""
        ordered = [part for role in _LEAST_FIRST for part in reversed(self.concepts) if part.role == role]
        has_details = sum(part.role == "detail" for part in ordered)
        return ordered[: max(len(ordered) - _CORE, min(has_details, len(ordered) - 1))]

    def without(self, parts: Sequence[Part]) -> "Search":
        return replace(self, concepts=[each for each in self.concepts if each not in parts])


def search_for(question: Question, topics: TopicBuilder, today: date) -> Search:
    concepts = []
    for each in question.concepts:
        concepts += [Part(word, topics.node([word]), "detail") for word in each.details]
        concepts.append(Part(" / ".join(each.names), topics.node(each.names), each.role))
    dropped = [*map(_type, question.unwanted_types), *map(_journal, question.unwanted_journals)]
    is_recent = question.filters.latest and not question.filters.date_range
    recent = Part("", DateRange(months_before(today, _RECENT_MONTHS), today)) if is_recent else None
    return Search(concepts, _filters(question.filters), _any_part(dropped) if dropped else None, recent)


def query_of(parts: Sequence[Part]) -> str:
    return render(Strategy.of(all_of(part.node for part in parts))).query


def query_for_pmids(pmids: Sequence[str]) -> str:
    return query_of([Part("", any_of(term(pmid, frozenset({Field.PMID})) for pmid in pmids))])


def _filters(filters: ResearchFilters) -> list[Part]:
    parts = []
    if filters.article_type:
        parts.append(_any_part([_type(name) for name in filters.article_type]))
    if filters.journal:
        parts.append(_journal(filters.journal))
    if filters.date_range:
        start, end = filters.date_range
        parts.append(Part(f"{start} – {end}", DateRange(date.fromisoformat(start), date.fromisoformat(end))))
    return parts


def _any_part(parts: list[Part]) -> Part:
    return Part(" / ".join(part.name for part in parts), any_of(part.node for part in parts))


def _type(name: str) -> Part:
    return Part(_NAMES["publication_types"][name], PublicationType(_NAMES["publication_types"][name]))


def _journal(written: str) -> Part:
    names = [re.sub(r"(?i)^the (?=\w)", "", each) for each in written.split(OR_JOURNAL)]
    fields = frozenset({Field.JOURNAL})
    return _any_part([Part(name, term(_NAMES["journals"].get(name.lower(), name), fields)) for name in names])
