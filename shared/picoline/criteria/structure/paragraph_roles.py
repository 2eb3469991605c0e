"""What an unmarked paragraph is for: a title, a lead-in, a footnote, or a criterion in its own right."""

import re
from collections.abc import Sequence

from picoline.criteria.structure.headings import stands_out
from picoline.criteria.structure.nesting import Node
from picoline.criteria.structure.rows import ALIGNED, Row, paragraphs
from picoline.criteria.structure.vocabulary import cue

_FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉ†‡¶]|\*{1,3}\w|Abbreviations?:")
_LONGEST_LEAD_IN = 600


def text_of(rows: Sequence[Row]) -> str:
    return " ".join(row.text for row in rows)


def paragraph_at(rows: Sequence[Row], index: int) -> list[Row]:
    """The paragraph that starts there, up to anything that may be a marker."""
    end = index + 1
    while end < len(rows) and _goes_on(rows[end - 1], rows[end]):
        end += 1
    return list(rows[index:end])


def _goes_on(above: Row, row: Row) -> bool:
    if row.marker and (not row.marker.weak or row.after_stop or row.tabbed or row.marker.is_bullet):
        return False
    if above.line.bold != row.line.bold and row.text[0].isupper():
        return False
    return row.runs_on and not above.text.endswith(":")


def is_lead_in(text: str) -> bool:
    return bool(cue("lead_in").search(text[-_LONGEST_LEAD_IN:]))


def is_remark(text: str) -> bool:
    """A note, a caption, or a pointer to where the criteria really are."""
    points = cue("elsewhere").search(text) and "criteri" in text.lower() and not cue("limit").search(text)
    return bool(points or cue("elsewhere", "note", "caption").match(text.removeprefix("Please ")))


def says_more(text: str) -> bool:
    """Whether a title or a lead-in also states a condition, which would be lost with it."""
    if cue("limit").search(text):
        return True
    return bool(cue("open_ended").search(text)) and not is_lead_in(text) and not cue("cohort").match(text)


def is_title(block: Sequence[Row]) -> bool:
    text = text_of(block)
    if cue("note").match(text) or cue("caption").match(text) or text[0].islower():
        return False
    if all(stands_out(row.line) for row in block):
        return len(block) <= 3 and (len(text.split()) <= 6 or not text.endswith("."))
    if text.endswith(":"):
        return len(text.split()) <= 16
    return len(text.split()) <= 9 and not re.search(r"[.,;]$|[<>≤≥=]", text)


def footnote_at(rows: Sequence[Row], index: int, body_size: float, stack: Sequence[Node]) -> list[Row]:
    """The rows of the footnote that starts there, if one does."""
    row = rows[index]
    if row.text.startswith("* ") and stack and stack[0].label and not stack[-1].announces:
        cited = any(re.search(r"\S ?\*(?: |$)", above.text) for above in rows[max(0, index - 60) : index])
        if cited and row.x < stack[0].x + ALIGNED:
            return paragraph_at(rows, index)
    small = body_size * 0.93
    unraised = (
        row.spaced
        and row.line.size < small
        and not row.line.cell
        and re.match(r"(?:\d\d?|[a-z*]) ?[A-Z]", row.text)
    )
    if not (unraised or _FOOTNOTE_MARK.match(row.text)) or (row.runs_on and row.line.size >= small):
        return []
    if (
        stack
        and not stack[0].rows[0].line.cell
        and any(above.line.cell for above in rows[max(0, index - 8) : index + 1])
    ):
        return []  # it explains the table inside this item
    end = index + 1
    if row.line.size < small:
        while end < len(rows) and rows[end].line.page == row.line.page and rows[end].line.size < small:
            end += 1
        last_on_page = end == len(rows) or rows[end].line.page != row.line.page
        return list(rows[index:end]) if last_on_page else []
    outdented = not stack or row.x < stack[0].x - ALIGNED or row.line.column != stack[0].rows[0].line.column
    return paragraph_at(rows, index) if outdented and not any(r.marker for r in rows[end : end + 30]) else []


def lists_paragraphs(rows: Sequence[Row]) -> bool:
    """Whether the criteria are unmarked paragraphs, some of which may announce a marked sub-list."""
    blocks, index = [], 0
    while index < len(rows) and not _is_marked(rows[index]):
        blocks.append(paragraph_at(rows, index))
        index += len(blocks[-1])
    if index == len(rows):
        return True
    texts = [text_of(block) for block in blocks]
    above, marks = sum(map(_is_statement, blocks)), [row for row in rows[index:] if _is_marked(row)]
    if above > max(2, len(marks) + 1):
        return True  # a stray marker or two do not make a preamble of all that stands above them
    if above and all(row.marker and row.marker.is_bullet and row.x > rows[0].x + ALIGNED for row in marks):
        below = [block for block in paragraphs(rows[index:]) if block[0].x <= rows[0].x + ALIGNED]
        if sum(map(_is_statement, below)) > 1:
            return True
    if not texts or not texts[-1].endswith(":") or is_lead_in(texts[-1]) or stands_out(blocks[-1][0].line):
        return False
    return any(not is_lead_in(text) and not text.endswith(":") and len(text) < 300 for text in texts[:-1])


def _is_statement(block: Sequence[Row]) -> bool:
    """Could be a criterion, being no title, lead-in, note or remark about the list."""
    text = text_of(block)
    about_the_list = is_lead_in(text) or is_remark(text) or cue("preamble").search(text)
    return not (about_the_list or text.endswith(":") or stands_out(block[0].line))


def _is_marked(row: Row) -> bool:
    marker = row.marker
    if marker is None:
        return False
    capital = row.text[marker.length :].lstrip()[:1].isupper()
    return not marker.weak or marker.is_bullet or row.tabbed or capital
