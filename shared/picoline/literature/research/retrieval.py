"""Runs a plan on PubMed, and says what is to blame when it finds nothing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from picoline.core.errors import ServiceError
from picoline.core.ports.articles import Article
from picoline.core.ports.literature import Literature
from picoline.language.rendering import Language
from picoline.literature.research.messages import quoted, say
from picoline.literature.research.planning import Part, Plan, query_of

_AT_ONCE = 3
_MOST_TO_LEAVE_OUT = 6


@dataclass(frozen=True)
class Found:
    query: str
    count: int
    articles: list[Article]
    headline: str
    warnings: list[str]


def look_up(pubmed: Literature, query: str, pmids: Sequence[str], language: Language) -> Found:
    fetched = pubmed.fetch(pmids)
    warnings = [say("unknown_pmid", language, ", ".join(fetched.missing))] if fetched.missing else []
    count = len(fetched.articles)
    headline = say("found", language, count, count) if count else " ".join(warnings)
    return Found(query, count, fetched.articles, headline, warnings)


def search(pubmed: Literature, query: str, plan: Plan, limit: int, language: Language) -> Found:
    hits = pubmed.search(query, limit=limit)
    remarks = [say("recent", language)] if plan.wider_query else []
    if plan.wider_query and hits.count < limit:
        query, remarks = plan.wider_query, [say("widened", language)]
        hits = pubmed.search(query, limit=limit, sort="date")
    if not hits.count:
        try:
            blame = _blame(pubmed, plan.parts, language)
        except ServiceError as error:
            blame = [say("blame_failed", language, error)]
        return Found(query, 0, [], " ".join([say("none", language), *blame]), hits.warnings)
    fetched = look_up(pubmed, query, hits.pmids[:limit], language)
    if not fetched.articles:
        raise ServiceError(f"PubMed counted {hits.count} articles but sent none of them. Try again later.")
    headline = " ".join([say("found", language, hits.count, len(fetched.articles)), *remarks])
    return Found(query, hits.count, fetched.articles, headline, [*hits.warnings, *fetched.warnings])


def _blame(pubmed: Literature, parts: list[Part], language: Language) -> list[str]:
    names = [quoted([part.name], language) for part in parts]
    if len(parts) == 1:
        return [say("empty_alone", language, names[0])]
    alone = dict(zip(names, _counts(pubmed, [[part] for part in parts]), strict=True))
    counts = say("alone", language, "; ".join(f"{name} {count}" for name, count in alone.items()))
    if empty := [name for name, count in alone.items() if not count]:
        return [say("empty_alone", language, ", ".join(empty)), counts]
    remarks = [counts, say("together", language, min(alone, key=alone.__getitem__))]
    if 2 < len(parts) <= _MOST_TO_LEAVE_OUT:
        without = _counts(pubmed, [[other for other in parts if other is not part] for part in parts])
        remarks += [say("without", language, *pair) for pair in zip(names, without, strict=True) if pair[1]]
    return remarks


def _counts(pubmed: Literature, searches: list[list[Part]]) -> list[int]:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(lambda parts: pubmed.search(query_of(parts), limit=0).count, searches))
