"""Turning outlines into items, with their pages, boxes, flags and warnings."""

from collections.abc import Collection, Sequence

from picoline.core.errors import NoCriteriaError
from picoline.core.messages import _
from picoline.core.ports.pages import UNREADABLE
from picoline.criteria.flags import Flag
from picoline.criteria.records import Box, Item
from picoline.criteria.structure.checks import item_warnings, loose_text_warnings, numbering_warnings
from picoline.criteria.structure.inline import COMMA
from picoline.criteria.structure.item_text import Vocabulary, join_lines, logic_of
from picoline.criteria.structure.nesting import Node
from picoline.criteria.structure.outline import Outline, outline
from picoline.criteria.structure.sections import Cut, Section
from picoline.criteria.structure.vocabulary import cue


def cut_sections(sections: Sequence[Section]) -> Cut:
    """Cut sections that have already been found. Raises NoCriteriaError when they hold no item."""
    vocabulary = Vocabulary(lambda: "\n".join(line.text for section in sections for line in section.lines))
    return assemble([outline(section) for section in sections], vocabulary)


def assemble(outlines: Sequence[Outline], vocabulary: Vocabulary, scanned: Collection[int] = ()) -> Cut:
    outlines = _without_copies(outlines)
    warnings = numbering_warnings(outlines)
    items: list[Item] = []
    for each in outlines:
        for node in each.nodes:
            text = _text(node, vocabulary)
            if node.children or not cue("deleted").fullmatch(text):
                _add(node, None, each.section, items, vocabulary, scanned)
            else:
                number = f" {node.label}" if node.label else ""
                warnings.append(
                    _(
                        'The {phrase} item{number} only says "{text}" and is left out.',
                        phrase=each.section.criteria_type,
                        number=number,
                        text=text,
                    )
                )
    if not items:
        raise NoCriteriaError(_("No eligibility criteria were found: the section for them lists none."))
    return Cut(items, warnings + loose_text_warnings(outlines) + item_warnings(items))


def _without_copies(outlines: Sequence[Outline]) -> list[Outline]:
    """Only a whole list, repeated word for word under the same heading, is a copy."""
    unique: dict[tuple[str, str], Outline] = {}
    for each in outlines:
        words = " ".join(line.text for line in each.section.lines)
        key = (each.section.criteria_type + each.section.heading.casefold(), words)
        unique.setdefault(key, each)
    return list(unique.values())


def _text(node: Node, vocabulary: Vocabulary, count: int | None = None) -> str:
    lines = [row.text for row in node.rows[:count]]
    lines[0] = lines[0][node.marker.length if node.marker else 0 :].strip()
    return join_lines(lines, vocabulary)


def _add(
    node: Node,
    parent_id: str | None,
    section: Section,
    items: list[Item],
    vocabulary: Vocabulary,
    scanned: Collection[int],
) -> None:
    text = _text(node, vocabulary)
    if not text and not node.children:
        return
    flags = [*section.flags, *node.flags]
    if node.marker == COMMA:
        flags.append(Flag.UNCERTAIN_BOUNDARY.because(_("cut from a sentence at its commas")))
    if UNREADABLE in text:
        flags.append(Flag.UNREADABLE_GLYPH.because(_("a character could not be read")))
    if any(row.line.page in scanned for row in node.rows):
        flags.append(Flag.FROM_SCAN.because(_("read by OCR, so check signs and numbers")))
    parts = [_text(child, vocabulary) for child in node.children if not child.is_note]
    item = Item(
        id=f"c{len(items) + 1}",
        parent_id=parent_id,
        label=node.label,
        text=text,
        criteria_type=section.criteria_type,
        page=node.rows[0].line.page if section.paginated else None,
        boxes=_boxes(node) if section.paginated else [],
        source_section=" > ".join(filter(None, (section.heading, node.group))) or None,
        logic=logic_of(_text(node, vocabulary, node.announcing_rows), parts, section.criteria_type),
        flags=flags,
    )
    items.append(item)
    for child in node.children:
        _add(child, item.id, section, items, vocabulary, scanned)


def _boxes(node: Node) -> list[Box]:
    lines = (row.line for row in node.rows)
    return [
        Box(
            page=line.page,
            x0=round(line.x0, 1),
            y0=round(line.top, 1),
            x1=round(line.x1, 1),
            y1=round(line.bottom, 1),
        )
        for line in lines
    ]
