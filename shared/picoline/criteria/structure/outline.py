"""Cutting a section's lines into a tree of items, group headings and text that belongs to no item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from picoline.core.messages import _
from picoline.criteria.flags import Flag
from picoline.criteria.structure.checklists import without_checklist
from picoline.criteria.structure.continuations import OpenItems, table_row_of
from picoline.criteria.structure.headings import split_number, stands_out
from picoline.criteria.structure.inline import unfolded
from picoline.criteria.structure.lead_ins import names_a_group, whom_it_names
from picoline.criteria.structure.nesting import Node, place
from picoline.criteria.structure.paragraph_roles import (
    footnote_at,
    is_lead_in,
    is_remark,
    is_title,
    lists_paragraphs,
    paragraph_at,
    text_of,
)
from picoline.criteria.structure.rows import ALIGNED, Row, measure
from picoline.criteria.structure.sections import Section
from picoline.criteria.structure.tables import with_markers_joined
from picoline.criteria.structure.vocabulary import cue

_LOOK_AHEAD = 60


@dataclass
class Outline:
    section: Section
    nodes: list[Node] = field(default_factory=list)
    loose: list[list[Row]] = field(default_factory=list)
    """Paragraphs that belong to no item, plain lead-ins aside."""


def outline(section: Section) -> Outline:
    lines = with_markers_joined(without_checklist(section.lines))
    rows = unfolded(measure(lines, section.paginated), by_commas=section.paginated)
    if not rows:
        return Outline(section)
    found = _Cutter(section, rows, lists_paragraphs(rows)).cut()
    # When what looked like markers were none, the paragraphs are the criteria.
    return found if found.nodes or not found.loose else _Cutter(section, rows, by_paragraph=True).cut()


class _Cutter(OpenItems):
    def __init__(self, section: Section, rows: list[Row], by_paragraph: bool) -> None:
        super().__init__(pasted=not section.paginated, by_paragraph=by_paragraph)
        self.rows = rows
        self.result = Outline(section)
        self.number = max((split_number(part)[0] for part in section.heading.split(" > ")), key=len)
        self.size = median(row.line.size for row in rows)
        self.group = self.lead = ""
        self.strayed = False
        """A numbered list has given way to prose, so bullets now belong to that prose."""
        self.bounds: dict[tuple[Node, int, int], str] = {}
        """The titles "Minimum" and "Maximum", by item, table and column."""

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
        if self.number and number[:-1] and number[: len(self.number)] == self.number:
            named = row.text.lower().endswith(" criteria")
            if not named and (not stands_out(row.line) or (self.stack and self.is_top_level(row))):
                return 0
            title = paragraph_at(self.rows, index)
            after = self.rows[index + len(title) : index + len(title) + 8]
            listed = next((other for other in after if other.marker), None)
            opens = listed and (listed is after[0] or is_lead_in(text_of(after[: after.index(listed)])))
            opens = opens or split_number(self.group)[0][:-1] == number[:-1]  # like the group before
            if opens and listed and split_number(listed.text)[0][:-1] != number[:-1] and is_title(title):
                return self._open_group(title, close=True)
        return 0

    def _marked(self, row: Row, ahead: Sequence[Row]) -> int:
        if row.marker is None or (self.strayed and row.marker.is_bullet) or self.is_inner_table(row, ahead):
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
        if self.is_inner_table(row, ahead):
            return self._table_row(index)
        if (
            self.stack
            and ahead
            and self.is_top_level(ahead[0])
            and row.text[0].isupper()
            and cue("group").fullmatch(row.text)
            and (row.after_stop or not row.runs_on)
        ):
            return self._open_group([row])
        if self.owner and self.continues(row, self.owner):
            self.owner.rows.append(row)
            return 1
        block = paragraph_at(self.rows, index)
        after = self.rows[index + len(block) : index + len(block) + _LOOK_AHEAD]
        if explained := self._explanation(block, after):
            self.result.loose.append([*block, *explained])
            self.stack, self.owner = [], None
            return len(block) + len(explained)
        if self._leads_in_for_some(block, after):
            return len(block)
        if self.is_group_heading(block, after):
            return self._open_group(block)
        self._return_to_item_citing(row)
        owner = self.owner_of(block, after)
        if owner is None:
            self._at_the_margin(block, after)
        elif owner.children and owner.is_stem:
            # Its sub-items finish its sentence, which a note in its own text would break in two.
            self._open(Node(block, is_note=True), self.stack.index(owner) + 1)
        else:
            owner.rows += block
            self.owner = owner
        return len(block)

    def _explanation(self, block: list[Row], after: Sequence[Row]) -> list[Row]:
        """The list of a remark that follows the criteria, such as of the contraceptives that are accepted."""
        if (
            not (self.stack and after and (marker := after[0].marker))
            or block[0].x > self.stack[0].x + ALIGNED
        ):
            return []
        text, top, first = text_of(block)[-300:], self.stack[0], after[0]
        resumes = top.marker and any(row.marker and row.marker.follows(top.marker) for row in after)
        if (
            not cue("explaining").search(text)
            or cue("keeping_out").search(text)
            or (resumes and marker.is_bullet)
        ):
            return []
        if top.announces or (top.marker and marker.follows(top.marker)):
            return []
        listed = [first]
        for row in after[1:]:
            is_apart = row.spaced and not first.line.paragraph and listed[1:] and not listed[1].spaced
            if is_apart or not (
                row.runs_on or row.x > first.x + ALIGNED or (row.marker and row.x > first.x - ALIGNED)
            ):
                break
            listed.append(row)
        return listed

    def _leads_in_for_some(self, block: list[Row], after: Sequence[Row]) -> bool:
        """Whom the only lead-in of the inclusions names is a criterion. Any other speaks for its own list."""
        text = text_of(block)
        at_margin = not self.stack or block[0].x <= self.stack[0].x + ALIGNED
        if not (after and at_margin and is_lead_in(text) and (whom := whom_it_names(block))):
            return False
        is_first = self.result.section.criteria_type == "inclusion" and not self.result.nodes
        if is_first and sum(map(names_a_group, self.rows)) <= sum(map(names_a_group, block)):
            self.lead = text
            self._open(Node(whom), 0)
            self.stack, self.owner = [], None
            return True
        if not after[0].marker or (self.stack and self.stack[0].label and self.is_top_level(after[0])):
            return False
        self._open(Node(block), 0)
        return True

    def _return_to_item_citing(self, row: Row) -> None:
        """A table may be printed some items after the one that refers to it."""
        if not self.stack or not (caption := cue("caption").match(row.text)):
            return
        name = re.compile(re.escape(caption[0].strip(" .:")) + r"(?!\d)")
        recent = reversed(self.result.nodes[-_LOOK_AHEAD:])
        citing = next((node for node in recent if name.search(text_of(node.rows[:_LOOK_AHEAD]))), None)
        if citing and citing is not self.stack[0]:
            self.stack, self.owner = [citing], citing

    def _open(self, node: Node, depth: int) -> int:
        del self.stack[depth:]
        node.group, node.lead = self.group, self.lead
        if self.stack and not self.stack[-1].children:
            self.stack[-1].announcing_rows = len(self.stack[-1].rows)
        (self.stack[-1].children if self.stack else self.result.nodes).append(node)
        self.stack.append(node)
        self.owner, self.strayed = node, False
        return len(node.rows)

    def _open_group(self, block: list[Row], close: bool = False) -> int:
        self.group, self.owner, self.strayed = text_of(block).strip(" :*"), None, False
        self.lead = self.group
        del self.stack[0 if close or (self.stack and not self.stack[0].label) else 1 :]
        return len(block)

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
            self.owner, self.lead = None, text
        elif (self.pasted or self.by_paragraph) and not is_remark(text):
            node = Node(block)
            node.stands_alone = bool(self.stack and self.stack[0].marker) and not text.endswith(":")
            if node.stands_alone:
                node.flags.append(Flag.UNCERTAIN_BOUNDARY.because(_("unmarked text in a marked list")))
            self._open(node, 0)
        else:
            self.result.loose.append(block)
            self.owner, self.strayed = None, bool(self.stack and self.stack[0].label) and not self.pasted
            del self.stack[1:]

    def _table_row(self, index: int) -> int:
        end = index + 1
        while end < len(self.rows) and table_row_of(self.rows[end]) == table_row_of(self.rows[index]):
            end += 1
        rows = self.rows[index:end]
        depth = max(1, sum(node.rows[0].line.cell is None for node in self.stack))
        item = self.stack[depth - 1]
        columns = [(item, row.line.cell.table, row.line.cell.column) for row in rows if row.line.cell]
        cells = list(zip(columns, rows, strict=True))
        bounds = {column: row.text for column, row in cells[1:] if cue("bound_title").fullmatch(row.text)}
        if (bounds or all(row.line.bold for row in rows)) and not re.search(r"\d", text_of(rows)):
            if self._asks_to_be_within(self.stack[:depth]):
                self.bounds |= bounds
            item.rows += rows  # column titles
            return len(rows)
        titled = [_under_title(row, self.bounds.get(column)) for column, row in cells]
        self._open(Node([row for row in titled if row] or rows), depth)
        return len(rows)

    def _asks_to_be_within(self, items: Sequence[Node]) -> bool:
        """Elsewhere a minimum may be where the bar ends or where it starts, so it is left to a reviewer."""
        text = " ".join([self.lead, *(text_of(item.rows) for item in items)])
        turns = cue("beyond_bounds", "denial", "keeping_out").search(text)
        return self.result.section.criteria_type == "inclusion" and not turns


def _under_title(row: Row, title: str | None) -> Row | None:
    """A bare number says which bound it is. A dash, which sets none, is left out."""
    if title and cue("no_entry").fullmatch(row.text):
        return None
    if title and title.lower() == "min":
        title += "."  # or it would be read as minutes
    is_bare = re.match(r"[-−]?\d(?!.*\d ?(?:[-–]|to) ?\d)", row.text)
    return replace(row, text=f"{title} {row.text}") if title and is_bare else row
