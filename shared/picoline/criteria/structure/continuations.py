"""Which of the items that are still open a line without a marker belongs to, if any."""

import re
from collections.abc import Sequence
from itertools import takewhile

from picoline.criteria.structure.headings import stands_out
from picoline.criteria.structure.nesting import Node
from picoline.criteria.structure.paragraph_roles import is_lead_in, is_title, says_more, text_of
from picoline.criteria.structure.rows import ALIGNED, Row
from picoline.criteria.structure.vocabulary import cue


class OpenItems:
    def __init__(self, *, pasted: bool, by_paragraph: bool) -> None:
        self.pasted, self.by_paragraph = pasted, by_paragraph
        self.stack: list[Node] = []
        """The latest top-level item, its latest sub-item, and so on."""
        self.owner: Node | None = None
        """The item that the line above went to."""

    def is_top_level(self, row: Row) -> bool:
        top = self.stack[0]
        if row.marker is None or top.reading is None:
            return False
        readings = [r for r in row.marker.readings if r.style == top.reading.style]
        return any(r.value == top.reading.value + 1 or abs(row.x - top.x) <= 2 * ALIGNED for r in readings)

    def continues(self, row: Row, owner: Node) -> bool:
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
        if at_margin and owner.marker and row.text[0].isupper() and owner.rows[-1].x > owner.x + ALIGNED:
            return False
        hanging = owner.marker and abs(row.x - owner.text_x) <= ALIGNED
        unfinished = not row.after_stop and (row.x > owner.x + ALIGNED / 2 or not row.text[0].isupper())
        hanging = hanging or (owner.marker and unfinished)
        return row.runs_on or (bool(hanging) and not row.spaced)

    def is_group_heading(self, block: list[Row], after: Sequence[Row]) -> bool:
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
        return outdented and (self.is_top_level(following) or (self.pasted and row.x <= top.x))

    def owner_of(self, block: list[Row], after: Sequence[Row]) -> Node | None:
        """The item that a paragraph is indented under, or that it stands in the middle of."""
        if self.owner is None:
            return None
        row, top, text = block[0], self.stack[0], text_of(block)
        is_note = bool(cue("note").match(text))
        sibling = next((other for other in after if self.is_top_level(other)), None)
        if not sibling and is_note and cue("section_wide").search(text) and not self.pasted:
            return None
        under = [
            node for node in self.stack if row.x > node.x + ALIGNED and row.x >= node.text_x - 2 * ALIGNED
        ]
        under += [
            node
            for node in self.stack[len(under) or 1 :]
            if row.x > node.x - ALIGNED and _resumes(node, after)
        ]
        if under or row.x > top.x + ALIGNED:
            return under[-1] if under else top
        if cue("caption").match(text) or (
            top.children[-1:] and top.children[-1].rows[0].line.cell and not top.rows[0].line.cell
        ):
            return top
        if top.marker is None or (self.pasted and not (top.label and sibling)):
            return top if is_note or (top.announces and not top.children) else None
        if is_lead_in(text) and not is_note and after and self.is_top_level(after[0]):
            return None
        restarts = sibling and sibling.marker and sibling.marker.opens_a_list
        flush = any(other.x <= top.x + ALIGNED for other in top.rows[1:2])
        titled = top.label and not top.children and stands_out(top.rows[0].line) and is_title(top.rows)
        opens_bullets = top.label is None and text.endswith(":") and not is_note
        return (
            top
            if (sibling and not restarts and not opens_bullets)
            or top.announces
            or titled
            or (is_note and flush)
            else None
        )

    def is_inner_table(self, row: Row, ahead: Sequence[Row]) -> bool:
        """A table of values inside an item, as opposed to a table that holds the list."""
        if row.line.cell is None or not self.stack or self.stack[0].rows[0].line.cell is not None:
            return False
        beside = takewhile(lambda other: table_row_of(other) == table_row_of(row), (row, *ahead))
        return not any(self.is_top_level(other) and not other.marker.weak for other in beside if other.marker)


def _resumes(node: Node, after: Sequence[Row]) -> bool:
    """Whether the next label to come is this sub-item's next sibling."""
    labels = (row.marker for row in after if row.marker and not (row.marker.is_bullet or row.marker.weak))
    return bool(node.marker and (following := next(labels, None)) and following.follows(node.marker))


def table_row_of(row: Row) -> tuple[int, int, int] | None:
    cell = row.line.cell
    return (row.line.page, cell.table, cell.row) if cell else None
