"""Whether the window that closes a list is also of its earlier items.

It is in "angina, heart failure or stroke within 6 months". In "pregnancy, dialysis or stroke within 6 months"
the words do not say, so only what is true either way may decide.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from picoline.criteria.logic.context import Context
from picoline.criteria.logic.items import Item
from picoline.criteria.logic.pieces import has
from picoline.criteria.logic.tree import Time
from picoline.language.concepts import Term

_ANY_SYMPTOM = "C23"
"""The MeSH branch of signs and processes, which is no body system."""


def doubt_borrowed_windows(items: Sequence[Item], context: Context) -> None:
    for _, sharing in groupby(items, key=lambda item: id(item.time)):
        *earlier, last = run = list(sharing)
        is_closed_by_a_window = last.time and last.time.when == "within" and not last.time_leads
        if is_closed_by_a_window and any(item.after_comma for item in run[1:]):
            _doubt_other_sorts(earlier, context.head(last.core), context)


def _doubt_other_sorts(items: Sequence[Item], last: Term | None, context: Context) -> None:
    is_mixed = False
    for item in reversed(items):
        term = None if has(item.lead, "past", "shared_past") else context.head(item.core)
        if term and not _are_of_a_sort(term, last, context):
            # An event needs a time, unless the list has shown itself to be of separate criteria.
            is_mixed = item.is_time_in_doubt = is_mixed or not context.clinical.is_event(term)


def both_readings(item: Item, context: Context) -> tuple[Item, Item]:
    """The one that takes in fewer people comes first."""
    term = context.head(item.core)
    if term and context.clinical.is_event(term):
        return item, replace(item, time=Time(when="ever"))
    return replace(item, time=Time()), item


def _are_of_a_sort(term: Term, last: Term | None, context: Context) -> bool:
    """Two treatments, or two diseases of one body system."""
    if term.kind != "condition":
        is_a_state = term.kind == "procedure" and context.clinical.is_ongoing(term)
        return not is_a_state and (last is None or last.kind != "condition")
    systems = [{tree[:3] for tree in each.concept.trees} for each in (term, last) if each and each.concept]
    return len(systems) == 2 and bool(systems[0] & systems[1] - {_ANY_SYMPTOM})
