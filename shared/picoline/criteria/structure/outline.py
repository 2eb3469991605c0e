"""Cutting a section's lines into a tree of items, group headings and text that belongs to no item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import median

from picoline.criteria.flags import Flag
from picoline.criteria.structure.cues import cue
from picoline.criteria.structure.headings import split_number, stands_out
from picoline.criteria.structure.inline import unfolded
from picoline.criteria.structure.nesting import Node, place
from picoline.criteria.structure.roles import (
    footnote_at,
    is_lead_in,
    is_title,
    lists_paragraphs,
    paragraph_at,
    says_more,
    text_of,
)
from picoline.criteria.structure.rows import ALIGNED, Row, measure
from picoline.criteria.structure.shapes import Section
from picoline.criteria.structure.tables import with_markers_joined, without_checklist

_LOOK_AHEAD = 60


@dataclass
class Outline:
    section: Section
    nodes: list[Node] = field(default_factory=list)
    loose: list[list[Row]] = field(default_factory=list)
    """Paragraphs that belong to no item, plain lead-ins aside."""


def outline(section: Section) -> Outline:
    lines = with_markers_joined(without_checklist(section.lines))
    rows = unfolded(measure(lines, section.paginated))
    return _Cutter(section, rows).cut() if rows else Outline(section)


class _Cutter:
    def __init__(self, section: Section, rows: list[Row]) -> None:
        self.rows = rows
        self.result = Outline(section)
        self.pasted = not section.paginated
        self.number = split_number(section.heading)[0]
        self.size = median(row.line.size for row in rows)
        self.by_paragraph = lists_paragraphs(rows)
        self.stack: list[Node] = []
        self.owner: Node | None = None
        """The item that the line above went to."""
        self.group = ""
        self.strayed = False
        """A numbered list has given way to prose, so bullets now belong to that prose."""

    def cut(self) -> Outline:
        index = 0
        while index < len(self.rows):
            row, ahead = self.rows[index], self.rows[index + 1 : index + _LOOK_AHEAD]
            index += self._aside(index) or self._marked(row, ahead) or self._unmarked(index, ahead)
        return self.result

    # Each step returns how many rows it has used.

    def _aside(self, index: int) -> int:
        """Footnotes, redaction marks and numbered group headings, none of which is part of an item."""
        row = self.rows[index]
        if cue("redaction").fullmatch(row.text) and not row.runs_on:
            self.result.loose.append([row])
            return 1
        if not self.pasted and (note := footnote_at(self.rows, index, self.size, self.stack)):
            self.result.loose.append(note)
            return len(note)
        number = split_number(row.text)[0]
        if self.number and number[:-1] and number[: len(self.number)] == self.number and stands_out(row.line):
            if self.stack and self._is_top_level(row):
                return 0
            title = paragraph_at(self.rows, index)
            after = self.rows[index + len(title) : index + len(title) + 4]
            listed = next((other for other in after if other.marker), None)
            opens = listed and (listed is after[0] or is_lead_in(text_of(after[: after.index(listed)])))
            if opens and listed and split_number(listed.text)[0][:-1] != number[:-1] and is_title(title):
                return self._open_group(title, close=True)
        return 0

    def _marked(self, row: Row, ahead: Sequence[Row]) -> int:
        if row.marker is None or (self.strayed and row.marker.is_bullet) or self._is_inner_table(row, ahead):
            return 0
        if self.stack and self.stack[0].stands_alone and row.x <= self.stack[0].x + ALIGNED:
            self.stack.clear()
        spot = place(row, row.marker, self.stack, ahead)
        if spot is None:
            return 0
        depth, reading = spot
        known = (
            depth < len(self.stack) and (peer := self.stack[depth].reading) and peer.style == reading.style
        )
        if self.owner in self.stack and self.owner and not known:
            depth = min(depth, self.stack.index(self.owner) + 1)
        if self.owner is None and not known and (row.marker.opens_a_list or row.marker.is_bullet):
            depth = 0  # a new list under a new heading
        return self._open(Node([row], row.marker, reading), depth)

    def _unmarked(self, index: int, ahead: Sequence[Row]) -> int:
        row = self.rows[index]
        if self._is_inner_table(row, ahead):
            return self._table_row(index)
        if (
            self.stack
            and ahead
            and self._is_top_level(ahead[0])
            and row.text[0].isupper()
            and cue("group").fullmatch(row.text)
            and (row.after_stop or not row.runs_on)
        ):
            return self._open_group([row])
        if self.owner and self._continues(row, self.owner):
            self.owner.rows.append(row)
            return 1
        block = paragraph_at(self.rows, index)
        after = self.rows[index + len(block) : index + len(block) + _LOOK_AHEAD]
        if self._is_group_heading(block, after):
            return self._open_group(block)
        owner = self._owner_of(block, after)
        if owner is None:
            self._at_the_margin(block, after)
        elif owner.children and owner.is_stem:
            # Its sub-items finish its sentence, which a note in its own text would break in two.
            self._open(Node(block, is_note=True), self.stack.index(owner) + 1)
        else:
            owner.rows += block
            self.owner = owner
        return len(block)

    def _open(self, node: Node, depth: int) -> int:
        del self.stack[depth:]
        node.group = self.group
        if self.stack and not self.stack[-1].children:
            self.stack[-1].announcing_rows = len(self.stack[-1].rows)
        (self.stack[-1].children if self.stack else self.result.nodes).append(node)
        self.stack.append(node)
        self.owner, self.strayed = node, False
        return len(node.rows)

    def _open_group(self, block: list[Row], close: bool = False) -> int:
        self.group, self.owner, self.strayed = text_of(block).strip(" :*"), None, False
        del self.stack[0 if close or (self.stack and not self.stack[0].label) else 1 :]
        return len(block)

    def _continues(self, row: Row, owner: Node) -> bool:
        if re.fullmatch(r"(?i)\W?(and|or|and/or)\W?", row.text):
            return True
        at_margin = row.x <= self.stack[0].x + ALIGNED
        if (
            at_margin
            and stands_out(row.line)
            and not stands_out(owner.rows[-1].line)
            and row.text[0].isupper()
        ):
            return False
        if at_margin and row.after_stop and row.text[0].isupper():
            hangs = any(other.x > owner.x + ALIGNED for other in owner.rows[1:3]) or owner.rows[0].tabbed
            return (
                row.runs_on and not hangs and (bool(owner.marker) or len(owner.rows) > 1 or not self.pasted)
            )
        if at_margin and owner.marker and row.text[0].isupper() and owner.rows[-1].x > row.x + ALIGNED:
            return False
        hanging = owner.marker and abs(row.x - owner.text_x) <= ALIGNED
        unfinished = not row.after_stop and (row.x > owner.x + ALIGNED / 2 or not row.text[0].isupper())
        hanging = hanging or (owner.marker and unfinished)
        return row.runs_on or (bool(hanging) and not row.spaced)

    def _is_group_heading(self, block: list[Row], after: Sequence[Row]) -> bool:
        row, top = block[0], self.stack[0] if self.stack else None
        if not after or not is_title(block) or (is_lead_in(text_of(block)) and not stands_out(row.line)):
            return False
        if cue("registry_group").match(row.text):
            return True
        if self.pasted and says_more(text_of(block)):
            return False
        if self.by_paragraph and not (top and top.label):
            return stands_out(row.line) and not (row.text.isupper() and len(row.text) < 12)
        following = next((other for other in after[:5] if other.marker), None)
        if following is None or following.marker is None:
            return False
        if top is None:
            return True
        if following is not after[0] and not (stands_out(row.line) and row.x <= top.x + ALIGNED):
            return False
        outdented = row.x < top.text_x - 3 or (stands_out(row.line) and row.spaced)
        return outdented and (self._is_top_level(following) or (self.pasted and row.x <= top.x))

    def _is_top_level(self, row: Row) -> bool:
        top = self.stack[0]
        if row.marker is None or top.reading is None:
            return False
        readings = [r for r in row.marker.readings if r.style == top.reading.style]
        return any(r.value == top.reading.value + 1 or abs(row.x - top.x) <= 2 * ALIGNED for r in readings)

    def _owner_of(self, block: list[Row], after: Sequence[Row]) -> Node | None:
        """The item that a paragraph is indented under, or that it stands in the middle of."""
        if self.owner is None:
            return None
        row, top, text = block[0], self.stack[0], text_of(block)
        is_note = bool(cue("note").match(text))
        sibling = next((other for other in after if self._is_top_level(other)), None)
        if not sibling and is_note and cue("section_wide").search(text) and not self.pasted:
            return None
        under = [
            node for node in self.stack if row.x > node.x + ALIGNED and row.x >= node.text_x - 2 * ALIGNED
        ]
        if under or row.x > top.x + ALIGNED:
            return under[-1] if under else top
        if (
            cue("caption").match(text)
            or (top.children[-1:]
            and top.children[-1].rows[0].line.cell
            and not top.rows[0].line.cell)
        ):
            return top
        if top.marker is None or (self.pasted and not (top.label and sibling)):
            return top if is_note or (top.announces and not top.children) else None
        if is_lead_in(text) and not is_note and after and self._is_top_level(after[0]):
            return None
        restarts = sibling and sibling.marker and sibling.marker.opens_a_list
        flush = any(other.x <= top.x + ALIGNED for other in top.rows[1:2])
        opens_bullets = top.label is None and text.endswith(":") and not is_note
        return (
            top
            if (sibling and not restarts and not opens_bullets) or top.announces or (is_note and flush)
            else None
        )

    def _at_the_margin(self, block: list[Row], after: Sequence[Row]) -> None:
        text = text_of(block)
        first = not self.result.nodes and len(text.split()) <= 40
        introduces = is_lead_in(text) and (not self.by_paragraph or text.endswith(":") or first)
        introduces = introduces and not (
            cue("limit").search(text) and (self.pasted or self.by_paragraph or not self.stack)
        )
        preamble = not (self.result.nodes or self.by_paragraph or self.pasted) and cue("preamble").search(
            text
        )
        if (
            cue("nothing").fullmatch(text)
            or (preamble and not cue("limit").search(text))
            or (introduces and (after or text.endswith(":")))
        ):
            if self.result.nodes:
                self._open_group(block)
            self.owner = None
        elif (self.pasted or self.by_paragraph) and not self._is_remark(text):
            node = Node(block)
            node.stands_alone = bool(self.stack and self.stack[0].marker) and not text.endswith(":")
            if node.stands_alone:
                node.flags.append(Flag.UNCERTAIN_BOUNDARY.because("unmarked text in a marked list"))
            self._open(node, 0)
        else:
            self.result.loose.append(block)
            self.owner, self.strayed = None, bool(self.stack and self.stack[0].label) and not self.pasted
            del self.stack[1:]

    def _is_remark(self, text: str) -> bool:
        refers = cue("elsewhere").search(text) and "criteri" in text.lower() and not cue("limit").search(text)
        refers = refers or cue("elsewhere").match(text.removeprefix("Please "))
        return bool(refers or cue("note").match(text) or cue("caption").match(text))

    def _is_inner_table(self, row: Row, ahead: Sequence[Row]) -> bool:
        """A table of values inside an item, as opposed to a table that holds the list."""
        if row.line.cell is None or not self.stack or self.stack[0].rows[0].line.cell is not None:
            return False
        beside = takewhile(lambda other: _table_row_of(other) == _table_row_of(row), (row, *ahead))
        return not any(
            self._is_top_level(other) and not other.marker.weak for other in beside if other.marker
        )

    def _table_row(self, index: int) -> int:
        end = index + 1
        while end < len(self.rows) and _table_row_of(self.rows[end]) == _table_row_of(self.rows[index]):
            end += 1
        rows = self.rows[index:end]
        depth = max(1, sum(node.rows[0].line.cell is None for node in self.stack))
        if all(row.line.bold for row in rows) and not re.search(r"\d", text_of(rows)):
            self.stack[depth - 1].rows += rows  # column titles
            return len(rows)
        return self._open(Node(rows), depth)


def _table_row_of(row: Row) -> tuple[int, int, int] | None:
    cell = row.line.cell
    return (row.line.page, cell.table, cell.row) if cell else None
