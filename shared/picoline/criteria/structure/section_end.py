"""Whether a line still belongs to a criteria section. A false end loses criteria, so doubt reads on."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from picoline.core.messages import _
from picoline.core.ports.pages import Line
from picoline.criteria.structure.headings import (
    BOTH_TYPES,
    Heading,
    comes_after,
    criteria_heading,
    split_number,
    stands_out,
)
from picoline.criteria.structure.markers import Marker, read_marker
from picoline.criteria.structure.rows import ALIGNED
from picoline.criteria.structure.section_so_far import SectionSoFar, own_title
from picoline.criteria.structure.sections import cited_page
from picoline.criteria.structure.vocabulary import cue

Ahead = Callable[[], Iterator[Line]]

_PROSE_AFTER_A_LIST = 8


def _label_shape(line: Line) -> str:
    """The same for "B.2" and "C.1", or for "IV." and "V."; empty without a label."""
    marker = read_marker(line.text)
    if not (split_number(line.text)[0] or (marker and not marker.is_bullet)):
        return ""
    shape = re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", re.sub(r"\d+", "1", line.words[0].text)))
    return shape.rstrip(".")


class Ending(SectionSoFar):
    def __init__(self, heading: Heading, root: Heading, lines: list[Line], paginated: bool) -> None:
        super().__init__(heading, root, lines)
        self.paginated = paginated
        self.doubtful: Line | None = None
        """A heading that may instead be a criterion, or the title of more."""

    def is_real(self, other: Heading, ahead: Ahead) -> bool:
        """An item, or a wrapped line of one, may speak of criteria too."""
        line, marker = other.line, read_marker(other.line.text)
        if other.text == BOTH_TYPES:
            return True
        if other.is_plain and not other.number:
            inside = self._item and self._is_indented(line, self._item[1]) and not stands_out(line)
            wrapped = self.paginated and self._is_wrapped(line)
            return not (other.kind == self.heading.kind or inside or wrapped or self._only_interrupts(ahead))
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

    def _only_interrupts(self, ahead: Ahead) -> bool:
        """Whether this list's numbering is taken up again after lines of another kind."""
        first = next((read_marker(line.text) for line in islice(ahead(), 1)), None)
        runs_on = (
            first
            and self._item
            and (first.follows(self._item[0]) or first.readings[0].style == self._item[0].readings[0].style)
        )
        return not runs_on and self._numbering_goes_on(ahead())

    def is_at(self, line: Line, ahead: Ahead) -> bool:
        if line.heading_level and line.heading_level <= (self.root.line.heading_level or 0):
            # Typed headings are set less carefully than Word's, so a group's may be as high as its list's.
            titles = cue("group", "cohort", "registry_group", "adequate")
            if self.paginated or not (
                titles.match(f"{line.text.rstrip(':')}:") or self._numbering_goes_on(ahead())
            ):
                return True
        number, title = split_number(line.text)
        if number and title[:1].isupper() and self._is_numbered_heading(line, ahead):
            return True
        marker = read_marker(line.text)
        if self._is_labelled_like_root(line, marker):
            return not self._numbering_goes_on(ahead())
        if marker:
            return (
                marker.is_bullet and self._has_lost_its_number(line) and not self._numbering_goes_on(ahead())
            )
        if self.paginated and not self.root.number and self.prose == _PROSE_AFTER_A_LIST:
            return not self._numbering_goes_on(ahead())
        if not line.text[0].isupper() or cue("note").match(line.text):
            return False
        return (
            self._leaves_table_row(line)
            or self._follows_run_in(line)
            or (self._is_plain_heading(line, ahead) and not self._numbering_goes_on(ahead()))
        )

    def doubt_at(self, line: Line, after: Sequence[Line]) -> str:
        """A warning when what follows the end could be more of the list."""
        if any(map(criteria_heading, after[:2])):
            return ""
        goes_on = False
        if self._item and self._item[0].is_bullet:
            titled = _label_shape(line) or cue("next_section", "other_topic").match(line.text)
            goes_on = not titled and self._bullets_resume(after)
        elif self._item:
            goes_on = self._numbering_goes_on(each for each in after if each.bold == self._item[1].bold)
        if goes_on or self.doubtful is line:
            if not cited_page(line, self.paginated):
                return _('The list under "{text}" was not read as criteria.', text=line.text)
            return _(
                'The list under "{text}" on page {page} was not read as criteria.',
                text=line.text,
                page=line.page,
            )
        return ""

    def _is_labelled_like_root(self, line: Line, marker: Marker | None) -> bool:
        """The next heading in the series of "C.", "IV.", "4b." or "B.3", or a misnumbered one."""
        shape, heading = _label_shape(line), own_title(self.root.line)
        if shape in ("", "1") or not self.lines or line.x0 > heading.x0 + ALIGNED or not self.paginated:
            return False
        if any(
            _label_shape(each) == shape and each.x0 < line.x0 + ALIGNED for _, each in self.latest.values()
        ):
            return False  # the items are labelled so too
        bold, own = own_title(line).bold, read_marker(heading.text)
        if shape != _label_shape(heading):
            outranks = self._item is not None and bold and not stands_out(heading) and not self.root.number
            return outranks and bool(marker and not marker.opens_a_list and not self._precedent(marker))
        if heading.bold:
            return bold and not self.lines[-1].text.endswith(":")
        return bool(marker and own and marker.follows(own) and not self._is_wrapped(line))

    def _follows_run_in(self, line: Line) -> bool:
        """After "Exclusion criteria: this, that and the other.", a new paragraph has a new topic."""
        rest = self.heading.rest
        if not (rest and rest.text[0].islower() and self.paginated) or self.root.number or self._item:
            return False
        return self.lines[-1].text.endswith(".") and self._space_above(line) > line.size * 0.45

    def _has_lost_its_number(self, line: Line) -> bool:
        """Some files draw their section numbers as pictures, which arrive as bullets."""
        root = self.root.line
        if not (self._item and line.bold and root.bold and line.size > root.size - 0.4):
            return False
        return line.x0 < min(root.x0 + ALIGNED, self._item[1].x0 - ALIGNED)

    def _is_numbered_heading(self, whole: Line, ahead: Ahead) -> bool:
        line = own_title(whole)
        root, (number, title) = self.root, split_number(line.text)
        if len(title.split()) > 14 or title.endswith((",", ";")) or re.search("[<>≤≥=]", title):
            return False
        named = bool(cue("next_section", "other_topic").match(title))
        larger = bool(self.lines) and line.size > self.lines[-1].size + 0.7
        bold = line.bold or (len(line.words) > 1 and all(word.bold for word in line.words[1:]))
        prominent = bold or larger or stands_out(line)
        if len(number) > len(root.number) > 0 and number[: len(root.number)] == root.number:
            sibling = root.kind in ("both", "eligibility") and self.heading.line != root.line and prominent
            topic = cue("next_section").match(title) or self._opens_prose(line, title, ahead)
            if self._item and _label_shape(self._item[1]) == _label_shape(line) and "riteria" not in title:
                self.doubtful = whole  # the items are numbered like subsections
            return sibling or (prominent and bool(topic))
        if not prominent and (self._is_wrapped(line) or len(number) > len(root.number) > 1):
            return False  # a cross-reference, or a misnumbered item
        alone = len(root.number) == 1 and not any(read_marker(each.text) for each in islice(ahead(), 1))
        bare = len(title.split()) <= 5 and (alone or line.words[0].text.isdigit()) and self._is_apart(line)
        if not prominent and (root.line.bold or self._is_indented(line, root.line)):
            return False
        marker = read_marker(line.text)
        if marker and (before := self._precedent(marker)):
            differs = (bold and not own_title(before).bold) or line.size > before.size + 0.7
            differs = differs or (title.isupper() and not before.text.isupper() and root.text.isupper())
            if named or not (differs and comes_after(number, root.number)):
                return named and (differs or len(number) > 1)
            # Both the next item and the next section would have this number.
            following = next(ahead(), line)
            if larger or len(number) > 1 or title.isupper() or split_number(following.text)[0][:-1] == number:
                return True
            self.doubtful = whole
            plain = (each for each in ahead() if not each.bold)
            return line is whole and title[-1] not in ":." and not self._numbering_goes_on(plain, marker)
        if len(number) == 1 and not larger and (not self.lines or self.lines[-1].text.endswith(":")):
            return named and number != (1,)  # the first item
        if not root.number:
            opens = number == (1,) or (self._item and self._is_indented(line, self._item[1]))
            return (named and (prominent or len(number) > 1)) or ((bold or larger) and not opens)
        return (named and prominent) or (
            comes_after(number, root.number) and (prominent or named or bare or len(number) > 1)
        )

    def _opens_prose(self, line: Line, title: str, ahead: Ahead) -> bool:
        """A first subsection below a finished list, with no list of its own at its head."""
        if not self._item or any(_label_shape(each) == _label_shape(line) for each in self.lines[-200:]):
            return False
        after = list(islice(ahead(), 3))
        listed = any(read_marker(each.text) or each.text.endswith(":") for each in after)
        return not (listed or cue("group_word", "cohort").search(title) or self._numbering_goes_on(ahead()))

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
        titles_a_group = self.grouped and any(read_marker(each.text) for each in islice(ahead(), 1))
        cues = ("next_section",) if self.root.number or titles_a_group else ("next_section", "other_topic")
        if cue(*cues).match(line.text) and not inside:
            if prominent or self._item or not self.paginated:
                return prominent or bool(self._item)
            # Among unmarked paragraphs, "Withdrawal of consent" may be one more of them.
            self.doubtful = line
            return not stands_out(self.root.line) or line.text.lower().endswith(("criteria", ":"))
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
            if (
                self.grouped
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
        return self._space_above(line) > below + 3 and bool(after) and len(after[0].words) > 6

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
