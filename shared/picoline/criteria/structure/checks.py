"""Evidence that something may be missing or misread."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from picoline.core.messages import _
from picoline.criteria.flags import Flag
from picoline.criteria.records import Item
from picoline.criteria.structure.candidates import Run
from picoline.criteria.structure.headings import is_mention, split_number, title_kind
from picoline.criteria.structure.markers import Reading, read_marker
from picoline.criteria.structure.nesting import Node
from picoline.criteria.structure.outline import Outline
from picoline.criteria.structure.pages import Pages
from picoline.criteria.structure.paragraph_roles import text_of
from picoline.criteria.structure.sections import Section, cited_page, on_page
from picoline.criteria.structure.vocabulary import cue

_QUOTE_LENGTH = 240
# Not in ">=", "> or =", "=>" or "(n = 20)"
_LOST_SIGN = re.compile(
    r"(?<![<>/=!])(?<![<>/] )(?<!or )(?<!or)(?<!\b[nN])(?<!\b[nN] )"
    r"(?:=|(?<![^ (])\?|\?(?! )) ?[-−]?\d[\d.,]*(?<![.,])"
)

_AMENDMENT_REACH = 2
_MOST_NAMED = 8


def numbering_warnings(outlines: Sequence[Outline]) -> list[str]:
    """Also flags the item after each gap. Numbering may restart, or run on from any earlier list."""
    warnings: list[str] = []
    seen: set[Reading] = set()
    for each in outlines:
        warnings += _gaps(each.nodes, each.section, seen)
    return warnings


def _gaps(nodes: Sequence[Node], section: Section, seen: set[Reading]) -> list[str]:
    warnings: list[str] = []
    last: Node | None = None
    printed = Counter(node.reading for node in nodes)
    for node in nodes:
        if node.label and node.reading and node.reading.value:
            # An item added by an amendment may stand out of order, with nothing missing.
            reordered = (
                printed[node.reading] == printed[replace(node.reading, value=node.reading.value - 1)] == 1
            )
            if not reordered and (problem := _gap_before(node, node.reading, last, seen)):
                node.flags.append(Flag.NUMBERING_GAP.because(problem))
                where = on_page(node.rows[0].line, section.paginated)
                warnings.append(
                    _(
                        "In the {phrase} criteria{where_phrase}, {reason}: check for a missing item.",
                        phrase=section.criteria_type,
                        where_phrase=where,
                        reason=problem,
                    )
                )
            seen.add(node.reading)
            last = node
        warnings += _gaps(node.children, section, _inline_markers(node))
    return warnings


def _inline_markers(node: Node) -> set[Reading]:
    """A first sub-item may be printed on its parent's line."""
    words = (word.text for row in node.rows for word in row.line.words) if node.children else ()
    markers = (read_marker(word) for word in islice(words, 1, None))
    return {reading for marker in markers if marker and not marker.weak for reading in marker.readings}


def _gap_before(node: Node, reading: Reading, last: Node | None, seen: set[Reading]) -> str | None:
    if reading.value % 100 == 1:
        return None
    if last is None or last.reading is None or last.reading.style != reading.style:
        runs_on = Reading(reading.style, reading.value - 1) in seen
        return None if runs_on else _("the numbering starts at {label}", label=node.label)
    step = reading.value - last.reading.value
    if step == 1 or (step == 0 and node.label != last.label):
        return None
    if node.group != last.group and Reading(reading.style, reading.value - 1) in seen:
        return None
    return _("the numbering goes from {last} to {label}", last=last.label, label=node.label)


def loose_text_warnings(outlines: Sequence[Outline]) -> list[str]:
    """One warning for each section and page."""
    warnings = []
    for each in outlines:
        by_page: dict[int | None, list[str]] = {}
        for block in each.loose:
            text, page = text_of(block), cited_page(block[0].line, each.section.paginated)
            if page and cue("redaction").fullmatch(text):
                warnings.append(
                    _(
                        'Page {page} has a redaction ("{text}") that may hide {phrase} criteria.',
                        page=page,
                        text=text,
                        phrase=each.section.criteria_type,
                    )
                )
            else:
                by_page.setdefault(page, []).append(text)
        for page, texts in by_page.items():
            where = _(" on page {page}", page=page) if page else ""
            text = quote(" ".join(texts)) if page else f'"{" ".join(texts)}"'
            warnings.append(
                _(
                    "Text among the {phrase} criteria{where_phrase} belongs to no item: {text}",
                    phrase=each.section.criteria_type,
                    where_phrase=where,
                    text=text,
                )
            )
    return warnings


def quote(text: str, longest: int = _QUOTE_LENGTH) -> str:
    return f'"{text}"' if len(text) <= longest else f'"{text[:longest].rstrip()}…"'


def doubt_lost_signs(items: Sequence[Item]) -> list[str]:
    """Saved outside Unicode, every ≥ and ≤ becomes "=" or "?". One that survives shows that none did."""
    if any(sign in item.text for item in items for sign in "≥≤"):
        return []
    lost = [(item, found[0]) for item in items if (found := _LOST_SIGN.search(item.text))]
    for item, text in lost:
        item.flags.append(Flag.AMBIGUOUS_NUMBER.because(_('"{text}" may have lost a ≥ or ≤', text=text)))
    warning = _(
        'In {count} of the criteria, "=" or "?" before a number may be a ≥ or ≤ that was lost in saving: '
        "check them against the original.",
        count=len(lost),
    )
    return [warning] if lost else []


def item_warnings(items: Sequence[Item]) -> list[str]:
    warnings = []
    if unreadable := [item for item in items if Flag.UNREADABLE_GLYPH.among(item.flags)]:
        warnings.append(
            _(
                "A character could not be read in {count} of the criteria{phrase}.",
                count=len(unreadable),
                phrase=_pages(unreadable),
            )
        )
    if scanned := [item for item in items if Flag.FROM_SCAN.among(item.flags)]:
        warnings.append(
            _(
                "Criteria were read from a scan{phrase}: check signs and numbers against the page.",
                phrase=_pages(scanned),
            )
        )
    for missing in sorted({"inclusion", "exclusion"} - {item.criteria_type for item in items}):
        warnings.append(_("No {phrase} criteria were found.", phrase=missing))
    return warnings


def pages_phrase(pages: Sequence[int]) -> str:
    numbers = ", ".join(map(str, pages))
    return _("pages {numbers}", numbers=numbers) if pages[1:] else _("page {numbers}", numbers=numbers)


def _pages(items: Iterable[Item]) -> str:
    pages = sorted({box.page for item in items for box in item.boxes})
    return _(" ({phrase})", phrase=pages_phrase(pages)) if pages else ""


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
            if not pages.overview.flowing
            else _(
                "More criteria are headed further on and were left out: "
                "check for another cohort or a sub-study."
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
