"""Choosing the formal section among the places where a document lists criteria."""

from math import log2
from typing import Literal

from picoline.criteria.structure.candidates import Run
from picoline.criteria.structure.headings import split_number, title_kind
from picoline.criteria.structure.pages import Pages
from picoline.criteria.structure.paragraph_roles import text_of
from picoline.criteria.structure.vocabulary import cue

Setting = Literal["body", "synopsis", "appendix", "amendment"]

_LONGEST_SYNOPSIS = 12
_PENALTY: dict[Setting, float] = {"body": 0, "synopsis": 5, "appendix": 4, "amendment": 7}


def setting_of(run: Run, pages: Pages) -> Setting:
    """The part of the document that a run stands in, from the nearest telling heading above it."""
    if run.number and _is_bookmarked(run, pages):
        return "body"
    if (
        len(
            cue("amendment").findall(
                "\n".join(pages.text(n) for n in range(max(1, run.page - 1), run.page + 1))
            )
        )
        > 1
    ):
        return "amendment"
    if len(run.number) > 1 and run.number[0] > 1:
        return "body"
    for number in range(run.page, max(0, run.page - (3 if run.number else _LONGEST_SYNOPSIS)), -1):
        text = pages.text(number)
        if number == run.page and run.extents:
            text = text[: max(text.find(run.extents[0].heading.line.words[-1].text), 0) or None]
        for line in reversed(text.splitlines()):
            title = split_number(" ".join(line.split()))[1].rstrip(":")
            if not title[:1].isupper():
                continue
            if cue("synopsis").fullmatch(title):
                return "synopsis"
            if cue("after_synopsis").fullmatch(title):
                return "body"
            if cue("appendix").fullmatch(title) and not title.endswith(".") and run.page > pages.count / 2:
                return "appendix"
    abridged = any(cue("abridged").search(extent.heading.text) for extent in run.extents)
    return "synopsis" if abridged and not run.number else "body"


def _is_bookmarked(run: Run, pages: Pages) -> bool:
    heading_pages = {extent.heading.line.page for extent in run.extents}
    return any(
        mark.page in heading_pages and title_kind(split_number(mark.title)[1])
        for mark in pages.overview.bookmarks
    )


def merit(run: Run, setting: Setting) -> float:
    marked = sum(node.marker is not None for each in run.outlines for node in each.nodes)
    return (
        3 * bool(run.number)
        + 4 * len(run.types)
        + log2(1 + marked + min(run.size - marked, 8) / 2)
        - _PENALTY[setting]
    )


def is_credible(run: Run) -> bool:
    """A stray heading over a line or two, as in a form or a schedule, is no list of criteria."""
    nodes = [node for each in run.outlines for node in each.nodes]
    if not any(cue("criterion").search(text_of(node.rows)) for node in nodes) and not (
        len(run.types) == 2 and len(nodes) > 2
    ):
        return False
    return (
        len(run.types) == 2
        or sum(node.marker is not None for node in nodes) >= 2
        or (bool(run.number) and len(nodes) > 2)
    )


def choose(runs: list[tuple[Run, Setting]]) -> list[tuple[Run, Setting]]:
    """The best run, with any others that complete it: a missing list, or another cohort's section."""
    best, *others = sorted(runs, key=lambda each: -merit(*each))
    chosen = [best]
    for run, setting in others:
        types = {kind for each, _ in chosen for kind in each.types}
        numbers = {extent.heading.number for each, _ in chosen for extent in each.extents}
        cohort = (
            setting == best[1] == "body"
            and len(run.number) > 1
            and best[0].number
            and run.number not in numbers
        )
        if cohort and len(run.types) == 2 and not repeats(run, best[0]):
            chosen.append((run, setting))
        elif run.types - types and setting != "amendment" and _may_complete(run, best[0]):
            missing = [each for each in run.outlines if each.section.criteria_type not in types]
            chosen.append((Run(run.extents, missing), setting))
    return sorted(chosen, key=lambda each: each[0].page)


def _may_complete(run: Run, best: Run) -> bool:
    """A section that gives all its criteria as one list lacks nothing, and distant prose is no part of it."""
    one_list = bool(best.extents) and all(extent.heading.kind == "eligibility" for extent in best.extents)
    return abs(run.page - best.page) <= 2 or (bool(run.extents) and not one_list)


def repeats(run: Run, other: Run) -> bool:
    """Whether every list is also in the other run, to the last number, sign and word."""
    return _lists(run) <= _lists(other)


def _lists(run: Run) -> set[tuple[str, str]]:
    return {
        (
            each.section.criteria_type,
            "".join(word.text for line in each.section.lines for word in line.words).casefold(),
        )
        for each in run.outlines
        if each.nodes
    }
