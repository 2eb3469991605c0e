"""Lets a model point at the eligibility sections, by line id, when the rules find none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from pydantic import BaseModel

from picoline.core.messages import _
from picoline.core.ports.model import Model, Turn
from picoline.core.ports.pages import Line, Overview, PagedDocument
from picoline.core.prompting import as_document, ask_twice, render
from picoline.criteria.annotating import as_usage
from picoline.criteria.records import CriteriaType, TokenUsage
from picoline.criteria.structure import body_lines
from picoline.criteria.structure.sections import Section

MAX_PAGES = 12
MAX_LINES = 900
_LINE_CHARACTERS = 200
_HEADING_REACH = 10
_CUE = re.compile(
    r"\b(eligib|ineligib|inclu[sd]|exclu[sd]|criteri|enrol|recruit|qualif|population|take part|must|aged?\b"
    r"|years old|pregnan|consent|history of|willing|unable|contraindicat)|[≥≤]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Located:
    sections: list[Section]
    usage: TokenUsage = field(default_factory=TokenUsage)
    warnings: list[str] = field(default_factory=list)


class _Range(BaseModel):
    criteria_type: CriteriaType
    heading_line: int | None = None
    first_line: int
    last_line: int


class _Ranges(BaseModel):
    sections: list[_Range]


def locate_sections(model: Model, document: PagedDocument) -> Located:
    """Raises ModelError when the model fails or points wrongly: that is not the same as finding nothing."""
    overview = document.overview()
    pages = _likely_pages(overview)
    body = body_lines(document, pages) if pages else []
    lines = _likely_lines(body)
    if not lines:
        return Located([])
    answer = ask_twice(
        model,
        _Ranges,
        render("locate.j2"),
        Turn("user", as_document(_numbered(lines))),
        fault=lambda reply: _fault(reply.sections, lines, pages),
    )
    ranges = sorted(answer.value.sections, key=lambda found: found.first_line)
    sections = [_section(found, lines, document.overview().paginated) for found in ranges]
    unseen = set(range(1, len(overview.texts) + 1)) - set(pages)
    ends = {line.page: line for line in lines}
    warnings = [
        _(
            "The {phrase} criteria may go on after page {page}; the model saw no further.",
            phrase=section.criteria_type,
            page=last.page,
        )
        for section in sections
        if (last := section.lines[-1]) is ends[last.page]
        and (last.page + 1 in unseen or (last is lines[-1] and last is not body[-1]))
    ]
    return Located(sections, as_usage(answer.tokens), warnings)


def _likely_pages(overview: Overview) -> list[int]:
    """The pages with the most different cue words, each with the next, on to which a list may run."""
    count = len(overview.texts)
    cues = [len({cue.lower() for cue in _CUE.findall(text)}) for text in overview.texts]
    scanned = set(overview.scanned)
    chosen: set[int] = set()
    for page in sorted(range(1, count + 1), key=lambda page: -cues[page - 1]):
        pair = {number for number in (page, page + 1) if number <= count and number not in scanned}
        if page not in scanned and len(chosen | pair) <= MAX_PAGES:
            chosen |= pair
    return sorted(chosen)


def _likely_lines(lines: Sequence[Line]) -> Sequence[Line]:
    """Plain text is one page of any length, so lines need a bound of their own."""
    if len(lines) <= MAX_LINES:
        return lines
    hits = [bool(_CUE.search(line.text)) for line in lines]
    step = MAX_LINES // 6
    start = max(range(0, len(lines), step), key=lambda start: sum(hits[start : start + MAX_LINES // 2]))
    start = min(max(start - step, 0), len(lines) - MAX_LINES)
    return lines[start : start + MAX_LINES]


def _numbered(lines: Sequence[Line]) -> list[dict[str, object]]:
    return [
        {"page": page, "lines": [[number, line.text[:_LINE_CHARACTERS]] for number, line in on_page]}
        for page, on_page in groupby(enumerate(lines, 1), key=lambda pair: pair[1].page)
    ]


def _fault(ranges: Sequence[_Range], lines: Sequence[Line], pages: Sequence[int]) -> str | None:
    for found in ranges:
        if not 1 <= found.first_line <= found.last_line <= len(lines):
            return _("The model pointed at lines that it was not shown.")
        spanned = range(lines[found.first_line - 1].page, lines[found.last_line - 1].page + 1)
        if not set(spanned) <= set(pages):
            return _("The model pointed at a section across pages that it was not shown.")
    ordered = sorted(ranges, key=lambda found: found.first_line)
    if any(later.first_line <= earlier.last_line for earlier, later in pairwise(ordered)):
        return _("The model pointed at sections that overlap.")
    return None


def _section(found: _Range, lines: Sequence[Line], paginated: bool) -> Section:
    heading = f"{found.criteria_type.capitalize()} criteria"
    if (
        found.heading_line
        and max(found.first_line - _HEADING_REACH, 1) <= found.heading_line < found.first_line
    ):
        heading = lines[found.heading_line - 1].text
    return Section(
        found.criteria_type,
        heading,
        tuple(lines[found.first_line - 1 : found.last_line]),
        paginated=paginated,
    )
