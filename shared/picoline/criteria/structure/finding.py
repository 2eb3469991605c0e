"""From a document to its criteria."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from picoline.core.errors import NoCriteriaError
from picoline.core.messages import _
from picoline.core.ports.pages import PagedDocument
from picoline.criteria.flags import Flag
from picoline.criteria.structure.candidates import Run, extents_on, heading_hint, joins, run_of, runs_in_prose
from picoline.criteria.structure.checks import leftover_warnings
from picoline.criteria.structure.choosing import Setting, choose, is_credible, setting_of
from picoline.criteria.structure.items import OwnSpelling, assemble
from picoline.criteria.structure.outline import Outline
from picoline.criteria.structure.pages import Pages
from picoline.criteria.structure.pasted import cut_pasted
from picoline.criteria.structure.section_extent import Extent
from picoline.criteria.structure.sections import Cut

_SPELLING_PAGES = 15
_FULL_LIST = 10
"""A numbered section with this many items needs no comparing with unnumbered copies."""
_SECOND_BEST = {
    "synopsis": (_("a synopsis"), Flag.FROM_SYNOPSIS),
    "appendix": (_("an appendix"), Flag.UNCERTAIN_BOUNDARY),
    "amendment": (_("a list of amendments"), Flag.UNCERTAIN_BOUNDARY),
}


def cut_criteria(document: PagedDocument, *, known_criteria: bool = False) -> Cut:
    """Find the eligibility criteria and cut them into items. Raises NoCriteriaError when there are none.

    `known_criteria` says that a plain text holds nothing but criteria, so prose with no heading counts too.
    """
    pages = Pages(document)
    if not pages.overview.paginated:
        return cut_pasted(pages, known_criteria)
    chosen = choose(_candidates(pages))
    outlines: list[Outline] = []
    warnings: list[str] = []
    for run, setting in chosen:
        outlines += _doubted(run, setting, warnings)
        warnings += [extent.doubt for extent in run.extents if extent.doubt]
    first = chosen[0][0].page
    near = range(max(1, first - _SPELLING_PAGES), min(pages.count, first + _SPELLING_PAGES) + 1)
    scanned = {line.page for each in outlines for line in each.section.lines if pages.read(line.page).ocr}
    cut = assemble(outlines, OwnSpelling(lambda: "\n".join(map(pages.text, near))), scanned)
    return Cut(cut.items, warnings + cut.warnings + leftover_warnings(pages, [run for run, _ in chosen]))


def _candidates(pages: Pages) -> list[tuple[Run, Setting]]:
    """Numbered headings first, then any heading, then scans, then lists that only a sentence introduces."""
    hints = {n: heading_hint(pages.text(n)) for n in range(1, pages.count + 1) if n not in pages.scanned}
    numbered = [n for n, hint in hints.items() if hint == "numbered"]
    runs = [(run, setting_of(run, pages)) for run in _runs(pages, numbered)]
    if not any(_is_formal(run, setting) and run.number and run.size >= _FULL_LIST for run, setting in runs):
        runs = [
            (run, setting_of(run, pages)) for run in _runs(pages, [n for n, hint in hints.items() if hint])
        ]
    if not any(_is_formal(*each) for each in runs):
        for run in _runs(pages, sorted(pages.scanned), until_complete=True):
            runs.append((run, setting_of(run, pages)))
            if _is_formal(*runs[-1]):
                break
    if not any(_is_formal(*each) for each in runs):
        headed = {
            line.page
            for run, _setting in runs
            if len(run.types) == 2
            for each in run.outlines
            for line in each.section.lines
        }
        runs += [
            (run, setting_of(run, pages))
            for run in runs_in_prose(pages)
            if run.page not in headed and is_credible(run)
        ]
    if not runs:
        raise NoCriteriaError(
            _("No eligibility criteria were found: the document lists no inclusion or exclusion criteria.")
        )
    return runs


def _is_formal(run: Run, setting: Setting) -> bool:
    one_list = run.size >= _FULL_LIST and all(extent.heading.kind == "eligibility" for extent in run.extents)
    return setting == "body" and (len(run.types) == 2 or (one_list and bool(run.number)))


def _runs(pages: Pages, numbers: Sequence[int], until_complete: bool = False) -> Iterator[Run]:
    return filter(
        is_credible, (run_of(group, paginated=True) for group in _groups(pages, numbers, until_complete))
    )


def _groups(pages: Pages, numbers: Sequence[int], until_complete: bool) -> Iterator[list[Extent]]:
    group: list[Extent] = []
    for extent in extents_on(pages, numbers):
        if group and not joins(group[-1], extent):
            yield group
            group = []
        group.append(extent)
        # Looking for a further cohort would cost a scan for every page left.
        if until_complete and extent.heading.kind == "exclusion" and extent.successor is None:
            yield group
            group = []
    if group:
        yield group


def _doubted(run: Run, setting: Setting, warnings: list[str]) -> list[Outline]:
    if setting not in _SECOND_BEST:
        return run.outlines
    source, flag = _SECOND_BEST[setting]
    kinds = _("inclusion and exclusion") if len(run.types) > 1 else "".join(run.types)
    warnings.append(
        _(
            "The {phrase} criteria come from {source_phrase} (page {page}), as no "
            "formal section lists them. They may be incomplete.",
            phrase=kinds,
            source_phrase=source,
            page=run.page,
        )
    )
    reason = flag.because(_("taken from {source_phrase}", source_phrase=source))
    return [
        replace(each, section=replace(each.section, flags=(*each.section.flags, reason)))
        for each in run.outlines
    ]
