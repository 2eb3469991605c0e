"""Warnings about parts of a document that may hold more criteria, from its plain text alone."""

import re
from collections.abc import Sequence

from picoline.core.messages import _
from picoline.criteria.structure.candidates import Run
from picoline.criteria.structure.checks import pages_phrase
from picoline.criteria.structure.headings import is_mention, split_number, title_kind
from picoline.criteria.structure.pages import Pages
from picoline.criteria.structure.vocabulary import cue

_AMENDMENT_REACH = 2
_MOST_NAMED = 8


def leftover_warnings(pages: Pages, chosen: Sequence[Run]) -> list[str]:
    used = {line.page for run in chosen for each in run.outlines for line in each.section.lines}
    used |= {extent.heading.line.page for run in chosen for extent in run.extents}
    later = [number for number in range(min(used) + 1, pages.count + 1) if number not in used]
    warnings = []
    texts = {pages.text(number) for number in used}
    headed = (n for n in later if _heads_a_list(pages.text(n)) and pages.text(n) not in texts)
    if listed := [number for number in headed if not _is_amendment(pages, number)]:
        warnings.append(
            _(
                "More criteria are headed on {phrase} and were left out: "
                "check for another cohort or a sub-study.",
                phrase=_named(listed),
            )
        )
    unread = [number for number in later if number in pages.scanned and not pages.is_read(number)]
    if unread and used & pages.scanned:
        warnings.append(
            _(
                "The scan was not read from page {page} on: check it for another cohort's criteria.",
                page=unread[0],
            )
        )
    return warnings


def _heads_a_list(text: str) -> bool:
    if "clusion" not in text.lower():
        return False
    lines = (" ".join(line.split()) for line in text.splitlines() if "clusion" in line.lower())
    titles = (split_number(line)[1] for line in lines if len(line) < 80)
    return any(
        title[:1].isupper()
        and re.search(r"(?i)criteria(?::?$| for | ?[(–-])", title)
        and title_kind(title) in ("inclusion", "exclusion")
        and not is_mention(title)
        for title in titles
    )


def _is_amendment(pages: Pages, number: int) -> bool:
    near = range(max(1, number - _AMENDMENT_REACH), min(pages.count, number + _AMENDMENT_REACH) + 1)
    return any(cue("amendment").search(pages.text(each)) for each in near)


def _named(numbers: Sequence[int]) -> str:
    shown = pages_phrase(numbers[:_MOST_NAMED])
    return _("{phrase} and others", phrase=shown) if numbers[_MOST_NAMED:] else shown
