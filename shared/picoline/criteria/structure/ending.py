"""Whether a line still belongs to a criteria section. A false end loses criteria, so doubt reads on."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from picoline.criteria.structure.cues import cue
from picoline.criteria.structure.headings import Heading, comes_after, split_number, stands_out
from picoline.criteria.structure.markers import Marker, read_marker
from picoline.criteria.structure.rows import ALIGNED
from picoline.ports.pages import Line

Ahead = Callable[[], Iterator[Line]]

_PROSE_AFTER_A_LIST = 8
_LOOK_AHEAD = 40
_MOST_STYLES = 24
_DEEPEST_INDENT = 110
"""Text further right than this many points is centred, or in another column."""


def _own_title(line: Line) -> Line:
    """A bold heading without the instructions or the text that share its line."""
    bold = [line.words[0], *takewhile(lambda word: word.bold and word.text[0] != "(", line.words[1:])]
    end = next((i + 1 for i, word in enumerate(bold) if i and word.text.endswith(":")), len(bold))
    return replace(line, words=line.words[:end]) if end > 1 and bold[0].bold else line


class Ending:
    def __init__(self, heading: Heading, root: Heading, lines: list[Line], paginated: bool) -> None:
        self.heading, self.root, self.lines, self.paginated = heading, root, lines, paginated
        self.latest: dict[str, tuple[Marker, Line]] = {}
        """The last marker of each style so far, outermost style first."""
        self.doubtful: Line | None = None
        """A heading that may instead be the title of more criteria."""
        self.prose = 0
        """How many unmarked lines have stood at the margin since the list left off."""

    def take(self, line: Line) -> None:
        marker = read_marker(line.text)
        if marker and (not marker.weak or marker.is_bullet or marker.opens_a_list or self._precedent(marker)):
            self.prose = 0
            for reading in marker.readings:
                earlier = self.latest.get(reading.style)
                if not (earlier and self._is_indented(line, earlier[1])) or marker.follows(earlier[0]):
                    self.latest[reading.style] = marker, line
            while len(self.latest) > _MOST_STYLES:
                del self.latest[list(self.latest)[1]]
        elif self._item and (
            self.prose or (self._is_apart(line) and not self._is_indented(line, self._item[1]))
        ):
            self.prose += 1
        self.lines.append(line)

    def is_real(self, other: Heading) -> bool:
        """An item, or a wrapped line of one, may speak of criteria too."""
        line, marker = other.line, read_marker(other.line.text)
        general = other.kind in ("both", "eligibility")
        if general and self.heading.kind in ("inclusion", "exclusion"):
            return (bool(other.number) and stands_out(line)) or bool(cue("continued").search(other.text))
        bare = len(line.words) < 5 and "criteria" in other.text.lower() and other.kind != self.heading.kind
        before = marker and self._precedent(marker)
        if before and len(other.number) < 2 and other.kind == self.heading.kind and before.bold == line.bold:
            return False  # an item titled "Other exclusion criteria"
        if marker and not stands_out(line) and (self._precedent(marker) or (marker.is_bullet and self._item)):
            return bare
        if self._item and not other.number and self._is_indented(line, self._item[1]):
            return "criteria" in other.text.lower() and (
                stands_out(line) or line.text.endswith(":") or (bare and self._is_apart(line))
            )
        return True

    def is_at(self, line: Line, ahead: Ahead) -> bool:
        number, title = split_number(line.text)
        if number and title[:1].isupper() and self._is_numbered_heading(line):
            return True
        if marker := read_marker(line.text):
            return marker.is_bullet and self._has_lost_its_number(line) and not self._numbering_goes_on(ahead)
        if self.paginated and not self.root.number and self.prose == _PROSE_AFTER_A_LIST:
            return not self._numbering_goes_on(ahead)
        if not line.text[0].isupper() or cue("note").match(line.text):
            return False
        return self._leaves_table_row(line) or (
            self._is_plain_heading(line, ahead) and not self._numbering_goes_on(ahead)
        )

    def doubt_at(self, line: Line, after: Iterable[Line]) -> str:
        """A warning when what follows the end could be more of the list."""
        rest = [line, *islice(after, _LOOK_AHEAD)]
        if self._item and self._item[0].is_bullet:
            last, above = self._item
            unnamed = not split_number(line.text)[0] and not cue("next_section", "other_topic").match(
                line.text
            )
            goes_on = unnamed and any(
                read_marker(each.text) == last and abs(each.x0 - above.x0) < 2 for each in rest[:4]
            )
        else:
            goes_on = self._numbering_goes_on(lambda: iter(rest[1:]))
        if goes_on or self.doubtful is line:
            return f'The list under "{line.text}" on page {line.page} was not read as criteria.'
        return ""

    @property
    def _item(self) -> tuple[Marker, Line] | None:
        return next(iter(self.latest.values()), None)

    def _precedent(self, marker: Marker) -> Line | None:
        """The line whose number this one carries on, or is a part of."""
        found = (
            line for seen, line in self.latest.values() if marker.follows(seen) or marker.stem == seen.label
        )
        return next(found, None)

    def _is_indented(self, line: Line, other: Line) -> bool:
        below = line.page != other.page or line.top >= other.top
        return below and line.column == other.column and ALIGNED < line.x0 - other.x0 < _DEEPEST_INDENT

    def _space_above(self, line: Line) -> float:
        above = self.lines[-1] if self.lines else self.heading.line
        return line.top - above.bottom if (line.page, line.column) == (above.page, above.column) else 0

    def _is_apart(self, line: Line) -> bool:
        return (
            not self.lines or self.lines[-1].text.endswith(".") or self._space_above(line) > line.size * 0.45
        )

    def _numbering_goes_on(self, ahead: Ahead) -> bool:
        if not self._item or (last := self._item[0]).is_bullet:
            return False
        markers = (read_marker(line.text) for line in islice(ahead(), _LOOK_AHEAD))
        alike = (
            m for m in markers if m and m.weak == last.weak and m.readings[0].style == last.readings[0].style
        )
        return (following := next(alike, None)) is not None and following.follows(last)

    def _has_lost_its_number(self, line: Line) -> bool:
        """Some files draw their section numbers as pictures, which arrive as bullets."""
        root = self.root.line
        if not (self._item and line.bold and root.bold and line.size > root.size - 0.4):
            return False
        marker, item = self._item
        return line.x0 < root.x0 + ALIGNED and (line.x0 < item.x0 - ALIGNED or not marker.is_bullet)

    def _is_numbered_heading(self, line: Line) -> bool:
        line = _own_title(line)
        root, (number, title) = self.root, split_number(line.text)
        if len(title.split()) > 14 or title.endswith((",", ";")) or re.search("[<>≤≥=]", title):
            return False
        named = bool(cue("next_section", "other_topic").match(title))
        larger = bool(self.lines) and line.size > self.lines[-1].size + 0.7
        bold = line.bold or (len(line.words) > 1 and all(word.bold for word in line.words[1:]))
        prominent = bold or larger or stands_out(line)
        if len(number) > len(root.number) > 0 and number[: len(root.number)] == root.number:
            sibling = root.kind in ("both", "eligibility") and self.heading.line != root.line and bold
            return sibling or (prominent and bool(cue("next_section").match(title)))
        bare = len(title.split()) <= 5 and line.words[0].text.isdigit() and self._is_apart(line)
        if not prominent and (root.line.bold or self._is_indented(line, root.line)):
            return False
        marker = read_marker(line.text)
        if marker and (before := self._precedent(marker)):
            differs = (bold and not before.bold) or line.size > before.size + 0.7
            differs = differs or (title.isupper() and not before.text.isupper() and root.text.isupper())
            return (differs and (named or comes_after(number, root.number))) or (named and len(number) > 1)
        if len(number) == 1 and not larger and (not self.lines or self.lines[-1].text.endswith(":")):
            return named and number != (1,)  # the first item
        if not root.number:
            opens = number == (1,) or (self._item and self._is_indented(line, self._item[1]))
            return (named and (prominent or len(number) > 1)) or ((bold or larger) and not opens)
        return (named and prominent) or (
            comes_after(number, root.number) and (prominent or named or bare or len(number) > 1)
        )

    def _is_plain_heading(self, line: Line, ahead: Ahead) -> bool:
        label = line.text.partition(":")[0]
        run_in = line.words[0].bold and ":" in line.text and len(label.split()) <= 8
        prominent = (stands_out(line) and len(line.words) <= 14) or run_in
        short = self._is_apart(line) and len(line.words) <= 6 and not line.text.endswith((".", ",", ";"))
        if not (prominent or short) or cue("caption").match(line.text) or not self.lines:
            return False
        inside = (
            self._item and self._is_indented(line, self._item[1]) and self._is_indented(line, self.root.line)
        )
        cues = ("next_section",) if self.root.number else ("next_section", "other_topic")
        if cue(*cues).match(line.text) and not inside:
            return prominent or bool(self._item) or self.paginated
        if not self.paginated or (line.cell and line.cell != self.root.line.cell):
            return False
        if line.size > max(self.root.line.size, self.lines[-1].size) + 0.7:
            return True
        return (
            not self.root.number
            and not inside
            and self._is_set_like_root(line, run_in, list(islice(ahead(), 3)))
        )

    def _is_set_like_root(self, line: Line, run_in: bool, after: list[Line]) -> bool:
        heading = self.root.line
        if line.size < heading.size - 0.4 or (heading.text.isupper() and not line.text.isupper()):
            return False
        marked = [bool(read_marker(each.text)) for each in after]
        if any(marked[:1]) or (any(marked) and any(each.text.endswith(":") for each in after[:2])):
            # Over a list it titles a group of criteria, unless the criteria so far have needed no such title.
            grouped = any(stands_out(each) and not read_marker(each.text) for each in self.lines)
            if (
                grouped
                or not (heading.bold and line.bold and self._item)
                or cue("cohort", "group", "group_word").search(line.text)
            ):
                return False
            self.doubtful = line
        if line.bold or run_in or stands_out(heading):
            return (
                line.bold
                or run_in
                or (
                    (line.italic, line.underlined) == (heading.italic, heading.underlined)
                    and stands_out(line)
                    and not heading.bold
                )
            )
        # With no font to go by, a heading is nearer to the text below it than to the text above.
        below = after[0].top - line.bottom if after else 0
        return self._space_above(line) > below + 3 and (not after or len(after[0].words) > 6)

    def _leaves_table_row(self, line: Line) -> bool:
        """In a table of labels and contents, such as a synopsis, the next label ends the list."""
        if not self.lines:
            return False
        heading, first = self.root.line, self.lines[0]
        if heading.cell and first.cell and line.cell:
            if line.cell.column >= first.cell.column or line.x0 > first.x0 - 30:
                return False
            same_row = (line.page, line.cell.row) == (heading.page, heading.cell.row)
            return not same_row and (heading.cell.column > 0 or heading.cell.row == first.cell.row)
        beside = abs(first.top - heading.top) < 6 and first.x0 > heading.x1 and not self.heading.rest
        in_contents_column = min(heading.x0, first.x0) > line.x0 + 60 and not self.root.number
        return line.column == first.column and line.x1 < first.x0 and (beside or in_contents_column)
