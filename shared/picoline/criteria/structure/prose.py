"""Finding lists by the sentence that introduces them, where no heading gives their type."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from picoline.core.ports.pages import Line, Word
from picoline.criteria.records import CriteriaType
from picoline.criteria.structure.inline import ends_sentence
from picoline.criteria.structure.markers import read_marker
from picoline.criteria.structure.paragraph_roles import paragraph_at, text_of
from picoline.criteria.structure.rows import ALIGNED, Row, measure
from picoline.criteria.structure.sections import Section
from picoline.criteria.structure.vocabulary import cue

_LONGEST_NOTE = 20
_LONGEST_LEAD_IN = 300

_Start = tuple[int, int, CriteriaType]
"""A row, a word in it, and the type of the list introduced there."""


def introduced_lists(
    lines: Sequence[Line], heading: str, paginated: bool
) -> tuple[list[Line], list[Section]]:
    """The lines before the first lead-in, and a section from each lead-in to the next."""
    rows = measure(lines, paginated)
    starts = _starts(rows, paginated)
    if not starts:
        return list(lines), []
    ends = [start[:2] for start in starts[1:]] + [(len(rows), 0)]
    sections = [
        Section(kind, heading, tuple(_between(lines, (row, word), end)), paginated)
        for (row, word, kind), end in zip(starts, ends, strict=True)
    ]
    return _between(lines, (0, 0), starts[0][:2]), sections


def _starts(rows: Sequence[Row], paginated: bool) -> list[_Start]:
    starts: list[_Start] = []
    item: Row | None = None
    index = 0
    while index < len(rows):
        block = paragraph_at(rows, index)
        first = block[0]
        if first.marker and (not first.marker.weak or first.marker.is_bullet) and not first.runs_on:
            item = first if item is None or first.x < item.x else item
        elif item is None or first.x <= item.x + ALIGNED:
            found = _lead_ins(block, rows[index + len(block) : index + len(block) + 1], paginated)
            if item and starts and starts[-1][2] == "exclusion" and "criteria" not in text_of(block).lower():
                found = [
                    each for each in found if each[2] == "exclusion"
                ]  # "…but are eligible if:" is a proviso
            starts += [(index + row, word, kind) for row, word, kind in found]
            item = None if found else item
        index += len(block)
    return starts


def _lead_ins(block: Sequence[Row], following: Sequence[Row], paginated: bool) -> list[_Start]:
    """Sentences that name a type and go on to a list."""
    places = [(r, w) for r, row in enumerate(block) for w in range(len(row.line.words))]
    words = [word for row in block for word in row.line.words]
    offsets = [0, *accumulate(len(word.text) + 1 for word in words)]
    text = text_of(block)
    stops = [offsets[i] for i, pair in enumerate(pairwise(words), 1) if _ends_before(*pair)]
    found: list[_Start] = []
    for start, end in pairwise([0, *stops, len(text)]):
        sentence = text[start:end]
        listed = ":" in sentence or ";" in sentence or any(mark in sentence for mark in ("1)", "a)", "i)"))
        listed = listed or (
            paginated and "," in sentence and bool(cue("run_in").match(sentence.replace("- ", "")))
        )
        if not listed and not (end == len(text) and following and following[0].marker):
            continue
        for first, past in pairwise([*_list_starts(sentence), len(sentence)]):
            if kind := _type_introduced(sentence[first:past]):
                found.append((*places[bisect_right(offsets, start + first) - 1], kind))
    return found


def _type_introduced(clause: str) -> CriteriaType | None:
    opening = clause[: clause.find(":") + 1 or _LONGEST_LEAD_IN][:_LONGEST_LEAD_IN]
    kind: CriteriaType = "exclusion" if cue("exclusion_lead_in").search(opening) else "inclusion"
    is_other = cue("both", "other_list").search(opening) or cue("note").match(opening)
    return kind if cue(f"{kind}_lead_in").search(opening) and not is_other else None


def _ends_before(word: Word, following: Word) -> bool:
    """A short word with a full stop may be the marker of a list within the line."""
    return ends_sentence(word, following) and (len(word.text) > 3 or not read_marker(word.text))


def _list_starts(sentence: str) -> list[int]:
    """One sentence may give both lists: "Inclusion criteria were …; exclusion criteria were …"."""
    taken, left = (cue(kind).search(sentence) for kind in ("inclusion_lead_in", "exclusion_lead_in"))
    if not (taken and left):
        return [0]
    first, second = (taken, left) if taken.start() < left.start() else (left, taken)
    links = cue("next_list").finditer(sentence, first.end(), second.end())
    for at in reversed([link.start() for link in links]):
        if lead_in := second.re.search(sentence, at, at + _LONGEST_LEAD_IN):
            is_named = "criteria" in lead_in[0].lower() or sentence[at - 2] == "."
            # After an exclusion, "but patients were eligible if" is a proviso.
            return [0, at] if is_named or (first is taken and cue("run_in").match(sentence)) else [0]
    return [0]


def _between(lines: Sequence[Line], start: tuple[int, int], end: tuple[int, int]) -> list[Line]:
    taken = []
    for index in range(start[0], min(end[0] + 1, len(lines))):
        line = lines[index]
        words = line.words[start[1] if index == start[0] else 0 : end[1] if index == end[0] else None]
        if words:
            taken.append(replace(line, words=words))
    return taken


def up_to_the_lists_end(section: Section) -> Section:
    """In running prose no heading ends a list, so it ends at the first paragraph after it."""
    rows = measure(section.lines, section.paginated)
    end = len(paragraph_at(rows, 0))
    item = rows[end] if end < len(rows) and rows[end].marker and not rows[end].runs_on else None
    if end < len(rows) and rows[end - 1].text.endswith(":"):
        item, end = rows[end], end + 1
    while end < len(rows):
        row = rows[end]
        inside = row.runs_on or (item and (row.marker or row.x > item.text_x - 2 > item.x))
        if not inside and not (item and _is_resumed(item, rows[end : end + _LONGEST_NOTE])):
            break
        if item and item.marker and row.marker and not row.marker.weak and row.marker.follows(item.marker):
            item = row
        end += 1
    return replace(section, lines=section.lines[:end])


def _is_resumed(item: Row, ahead: Sequence[Row]) -> bool:
    return any(
        item.marker and row.marker and not row.marker.weak and row.marker.follows(item.marker)
        for row in ahead
    )
