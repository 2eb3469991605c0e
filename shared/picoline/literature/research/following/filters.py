"""A question's limits of design, date and journal. They hold until a message changes them or the topic."""

import re

from picoline.literature.research.classifying.request import Request, take_article_types
from picoline.literature.research.classifying.text import Text
from picoline.literature.research.following.question import Question
from picoline.literature.research.records import MAX_RESULTS, ResearchFilters

_CHANGES = frozenset({"any_design", "any_year", "any_journal", "any_filter", "newer", "trials"})
_HOW_MANY_MORE = re.compile(r"(?i)\b(\d{1,3}) (?:more|other|further)|\b(?:next|another|other) (\d{1,3})\b")


def asks_for_filters(request: Request, acts: frozenset[str]) -> bool:
    asked, unwanted = request.query.filters if request.query else ResearchFilters(), request.unwanted
    is_narrowed = (
        asked.date_range or asked.article_type or asked.journal or unwanted.types or unwanted.journals
    )
    is_counted = request.count_asked is not None and "more" not in acts
    return bool(is_narrowed or unwanted.not_applied or is_counted or acts & _CHANGES)


def with_filters(
    question: Question, request: Request, acts: frozenset[str], english: str, *, follows: bool
) -> Question:
    asked, held = request.query.filters if request.query else ResearchFilters(), question.filters
    lifted = request.unwanted.lifted
    keeps_types = not (acts & {"any_design", "any_filter"} or "type" in lifted)
    keeps_dates = not (acts & {"any_year", "any_filter"} or lifted & {"period", "newest"})
    keeps_journals = not (acts & {"any_journal", "any_filter"} or "journal" in lifted)
    denied = [*request.unwanted.types, *take_article_types(Text("; ".join(request.unwanted.not_applied)))]
    types = asked.article_type or (["randomized_controlled_trial"] if follows and "trials" in acts else [])
    earlier = [each for each in held.article_type if keeps_types and each not in denied]
    # "New question" and "the last one" ask for nothing recent.
    latest = "newer" in acts or (asked.latest and not follows and "new_topic" not in acts)
    filters = ResearchFilters(
        article_type=list(dict.fromkeys([*earlier, *types])) if "also" in acts else types or earlier,
        date_range=asked.date_range or (held.date_range if keeps_dates and not latest else None),
        journal=asked.journal or (held.journal if keeps_journals else None),
        latest=(latest if follows else asked.latest and latest) or (held.latest and keeps_dates),
        max_results=_count(english) or asked.max_results,
    )
    unwanted = [each for each in question.unwanted_types if keeps_types and each not in types]
    journals = question.unwanted_journals if keeps_journals else []
    change = {
        "filters": filters,
        "unwanted_types": list(dict.fromkeys([*unwanted, *request.unwanted.types])),
        "unwanted_journals": list(dict.fromkeys([*journals, *request.unwanted.journals])),
    }
    return question.model_copy(update=change)


def _count(english: str) -> int | None:
    found = _HOW_MANY_MORE.search(english)
    return min(int(found[1] or found[2]), MAX_RESULTS) if found else None
