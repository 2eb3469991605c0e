"""Runs a plan on PubMed, and says what is to blame when it finds nothing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from picoline.core.errors import ServiceError
from picoline.core.messages import _, say, to_say
from picoline.core.ports.articles import Article
from picoline.core.ports.literature import Literature
from picoline.language.rendering import Language
from picoline.literature.research.planning import Part, Plan, query_of, quoted

_FOUND = to_say("Articles found in PubMed: {found}. Shown: {shown}.")
_RECENT = to_say("These are the best matches from the last two years.")
_TOO_FEW_RECENT = to_say("The last two years have too few, so these are the newest from all years.")
_NO_MATCH = to_say("Nothing matches {words}, even alone. Check the spelling, or use another name.")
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
    count, missing = len(fetched.articles), ", ".join(fetched.missing)
    warnings = [say(language, "PubMed has no record with PMID {pmids}.", pmids=missing)] if missing else []
    headline = say(language, _FOUND, found=count, shown=count) if count else " ".join(warnings)
    return Found(query, count, fetched.articles, headline, warnings)


def search(pubmed: Literature, query: str, plan: Plan, limit: int, language: Language) -> Found:
    hits = pubmed.search(query, limit=limit)
    remarks = [say(language, _RECENT)] if plan.wider_query else []
    if plan.wider_query and hits.count < limit:
        query, remarks = plan.wider_query, [say(language, _TOO_FEW_RECENT)]
        hits = pubmed.search(query, limit=limit, sort="date")
    if not hits.count:
        try:
            blame = _blame(pubmed, plan.parts, language)
        except ServiceError as error:
            blame = [say(language, "The parts of the query could not be counted: {reason}", reason=error)]
        return Found(
            query, 0, [], " ".join([say(language, "PubMed found no articles (0)."), *blame]), hits.warnings
        )
    fetched = look_up(pubmed, query, hits.pmids[:limit], language)
    if not fetched.articles:
        raise ServiceError(
            _("PubMed counted {count} articles but sent none of them. Try again later.", count=hits.count)
        )
    headline = " ".join([say(language, _FOUND, found=hits.count, shown=len(fetched.articles)), *remarks])
    return Found(query, hits.count, fetched.articles, headline, [*hits.warnings, *fetched.warnings])


def _blame(pubmed: Literature, parts: list[Part], language: Language) -> list[str]:
    names = [quoted([part.name], language) for part in parts]
    if len(parts) == 1:
        return [say(language, _NO_MATCH, words=names[0])]
    alone = dict(zip(names, _counts(pubmed, [[part] for part in parts]), strict=True))
    listed = "; ".join(f"{name} {count}" for name, count in alone.items())
    counts = say(language, "Each part alone finds: {counts}.", counts=listed)
    if empty := [name for name, count in alone.items() if not count]:
        return [say(language, _NO_MATCH, words=", ".join(empty)), counts]
    narrowest = min(alone, key=alone.__getitem__)
    remarks = [counts, say(language, "No article has them all. The narrowest is {part}.", part=narrowest)]
    if 2 < len(parts) <= _MOST_TO_LEAVE_OUT:
        without = _counts(pubmed, [[other for other in parts if other is not part] for part in parts])
        remarks += [
            say(language, "Without {part}, the count is {hits}.", part=name, hits=hits)
            for name, hits in zip(names, without, strict=True)
            if hits
        ]
    return remarks


def _counts(pubmed: Literature, searches: list[list[Part]]) -> list[int]:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(lambda parts: pubmed.search(query_of(parts), limit=0).count, searches))
