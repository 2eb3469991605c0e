"""Following the lines under a criteria heading, across pages, to where the next section starts."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from picoline.criteria.structure.cues import cue
from picoline.criteria.structure.headings import (
    Heading,
    comes_after,
    criteria_heading,
    split_number,
    stands_out,
)
from picoline.criteria.structure.markers import Marker, read_marker
from picoline.criteria.structure.reading import Pages
from picoline.ports.pages import Line

Position = tuple[int, int]
"""A page, and an index into its body."""

MOST_PAGES = 20


@dataclass
class Extent:
    heading: Heading
    root: Heading
    """The outermost heading that these lines stand under, whose end is theirs."""
    lines: list[Line] = field(default_factory=list)
    end: Position = (0, 0)
    successor: Heading | None = None
    """The criteria heading that ended it, if one did."""
    cut_short: bool = False


def _lines_from(pages: Pages, start: Position, *, scans: bool = True) -> Iterator[tuple[Position, Line]]:
    for number in range(start[0], min(pages.count, start[0] + MOST_PAGES) + 1):
        if not scans and number != start[0] and number in pages.scanned:
            return
        body = pages.body(number)
        for index in range(start[1] if number == start[0] else 0, len(body)):
            yield (number, index), body[index]


def follow(pages: Pages, at: Position, heading: Heading, root: Heading) -> Extent:
    extent = Extent(heading, root, [heading.rest] if heading.rest else [])
    last: tuple[Marker, Line] | None = None
    for position, line in _lines_from(pages, (at[0], at[1] + 1)):
        extent.end = position
        if not extent.lines and _completes(extent.heading, line):
            extent.heading = replace(extent.heading, text=f"{extent.heading.text} {line.text}".rstrip(":"))
            continue
        other = criteria_heading(line)
        if other and _is_real(other, extent, last):
            if not _repeats(other, extent):
                extent.successor = other
                return extent
            continue
        if _ends(extent, line, last, pages, position):
            return extent
        extent.lines.append(line)
        marker = read_marker(line.text)
        if marker and _is_outermost(marker, line, last):
            last = marker, line
    extent.cut_short = at[0] + MOST_PAGES < pages.count
    extent.end = (min(pages.count, at[0] + MOST_PAGES) + 1, 0)
    return extent


def _completes(heading: Heading, line: Line) -> bool:
    """The second line of a long heading."""
    first = heading.line
    close = line.page == first.page and 0 < line.top - first.top < first.size * 1.5 and line.cell == first.cell
    alike = first.bold and line.bold and not read_marker(line.text) and not criteria_heading(line)
    return close and alike and (line.text[0].islower() or len(first.text) > 55)


def _is_outermost(marker: Marker, line: Line, last: tuple[Marker, Line] | None) -> bool:
    if last is None:
        return not marker.weak or marker.is_bullet or marker.opens_a_list
    return marker.follows(last[0]) or (not marker.weak and not marker.is_bullet and line.x0 < last[1].x0 + 7)


def _is_real(other: Heading, extent: Extent, last: tuple[Marker, Line] | None) -> bool:
    """An item, or a wrapped line of one, may speak of criteria too."""
    line = other.line
    marker = read_marker(line.text)
    if marker and last and not stands_out(line) and (marker.follows(last[0]) or marker == last[0]):
        return other.kind in ("inclusion", "exclusion") and other.kind != extent.heading.kind and not other.rest and len(line.words) < 5
    if other.kind in ("both", "eligibility") and extent.heading.kind in ("inclusion", "exclusion"):
        return bool(other.number) and stands_out(line)
    return True


def _repeats(other: Heading, extent: Extent) -> bool:
    """A table's heading, printed again at the top of the next page."""
    if other.kind != extent.heading.kind or other.rest or not extent.lines:
        return False
    same = other.text == extent.heading.text and other.line.page != extent.lines[-1].page
    return same or bool(cue("continued").search(other.text))


def _ends(extent: Extent, line: Line, last: tuple[Marker, Line] | None, pages: Pages, at: Position) -> bool:
    root, marker = extent.root, read_marker(line.text)
    number, title = split_number(line.text)
    if number and title[:1].isupper() and _is_next_section(extent, line, last):
        return True
    if _leaves_table_row(extent, line):
        return True
    if marker or not line.text[0].isupper() or cue("note").match(line.text) or cue("caption").match(line.text):
        return False
    label = line.text.partition(":")[0]
    run_in = line.words[0].bold and ":" in line.text and len(label.split()) <= 8
    prominent = stands_out(line) or run_in
    above = extent.lines[-1] if extent.lines else root.line
    apart = line.page != above.page or line.top - above.bottom > line.size * 0.45 or above.text.endswith(".")
    plain_title = apart and len(line.words) <= 6 and not line.text.endswith((".", ",", ";"))
    if not (prominent or plain_title) or (len(line.words) > 14 and not run_in):
        return False
    ahead = [each for _, each in islice(_lines_from(pages, (at[0], at[1] + 1), scans=False), 6)]
    markers = [read_marker(each.text) for each in ahead]
    if last and (following := next(filter(None, markers), None)) and following.follows(last[0]):
        return False  # a group heading, since the numbering carries on
    if cue("next_section").match(title):
        return prominent or (line.x0 <= root.line.x0 + 7 and (bool(last) or pages.overview.paginated))
    if not pages.overview.paginated or not extent.lines or (line.cell and line.cell != root.line.cell):
        return False
    listed = any(markers[:1]) or (any(markers[:3]) and any(each.text.endswith(":") for each in ahead[:2]))
    return _outranks(line, root, above, listed, run_in)


def _outranks(line: Line, root: Heading, above: Line, listed: bool, run_in: bool) -> bool:
    """Whether a title without a number is set like the criteria heading, or larger."""
    heading = root.line
    if line.size > heading.size + 0.7:
        return True
    if line.size < heading.size - 0.4:
        return False
    if root.number:
        return False
    alike = (line.bold or run_in, line.italic, line.underlined) == (heading.bold, heading.italic, heading.underlined)
    if heading.text.isupper() and not line.text.isupper():
        return False
    distinct = stands_out(heading) or abs(heading.size - above.size) > 0.4
    aligned = line.column != heading.column or line.x0 <= heading.x0 + 7
    return aligned and distinct and (alike or (line.bold and not heading.bold)) and not listed


def _is_next_section(extent: Extent, line: Line, last: tuple[Marker, Line] | None) -> bool:
    root, marker = extent.root, read_marker(line.text)
    number, title = split_number(line.text)
    titled = len(title.split()) <= 14 and not title.endswith((",", ";"))
    named = bool(cue("next_section").match(title))
    if root.number and number[: len(root.number)] == root.number and len(number) > len(root.number):
        return named and titled and stands_out(line)
    if marker and last and (marker.follows(last[0]) or marker.stem == last[0].label):
        unlike_items = (line.bold and not last[1].bold) or line.size > last[1].size + 0.7 or title.isupper()
        like_heading = line.size >= root.line.size - 0.4 and line.bold >= root.line.bold
        if not (unlike_items and like_heading and (named or comes_after(number, root.number))):
            return False
    prominent = stands_out(line) or (bool(extent.lines) and line.size > extent.lines[-1].size + 0.7)
    if not root.number:
        return titled and (prominent or (named and len(number) > 1)) and (named or number[-1] > 1 or len(number) > 1) and (bool(last) or not marker or marker.weak or named or bool(extent.lines))
    if not comes_after(number, root.number):
        return named and titled and prominent
    if len(number) > 1:
        return prominent or titled or line.words[1].bold
    return titled and (prominent or named)


def _leaves_table_row(extent: Extent, line: Line) -> bool:
    """In a table of labels and contents, such as a synopsis, the next label ends the list."""
    heading = extent.root.line
    if not extent.lines or read_marker(line.text) or not line.text[0].isupper():
        return False
    first = extent.lines[0]
    if heading.cell and first.cell and line.cell:
        if line.cell.column >= first.cell.column or line.x0 > first.x0 - 30:
            return False
        same_row = (line.page, line.cell.row) == (heading.page, heading.cell.row)
        return not same_row and (heading.cell.column > 0 or heading.cell.row == first.cell.row)
    beside = abs(first.top - heading.top) < 6 and first.x0 > heading.x1 and not extent.heading.rest
    in_content_column = heading.x0 > line.x0 + 60 and first.x0 > line.x0 + 60 and line.x1 < first.x0
    return line.column == first.column and (in_content_column or (beside and line.x1 < first.x0))
