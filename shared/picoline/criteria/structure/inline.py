"""Unfolding a list that is written as one paragraph: "(1) this; (2) that", or "this; that; the other"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from picoline.core.ports.pages import Word
from picoline.criteria.structure.markers import Marker, Reading, read_marker
from picoline.criteria.structure.paragraph_roles import is_lead_in, text_of
from picoline.criteria.structure.rows import Row, paragraphs
from picoline.criteria.structure.vocabulary import cue

_Token = tuple[Row, Word]
_SEMICOLON = Marker(None, (Reading(";", 0),), 0)
COMMA = Marker(None, (Reading(",", 0),), 0)
"""The unprinted marker of an item that only a comma parts from the last."""
_ABBREVIATIONS = ("e.g.", "i.e.", "vs.", "etc.", "al.", "approx.", "no.", "fig.")


def unfolded(rows: list[Row], *, by_commas: bool) -> list[Row]:
    """Rows with one item starting on each. A list that is already set out line by line is left alone."""
    blocks = paragraphs(rows)
    if not 0 < len(blocks) <= 4:
        return rows
    tokens = [[(row, word) for row in block for word in row.line.words] for block in blocks]
    cuts = [_enumerated(each) for each in tokens]
    for block, each, starts in zip(blocks, tokens, cuts, strict=True):
        inside = any(each[start][1] is not each[start][0].line.words[0] for start in starts)
        if block[0].marker and not block[0].marker.weak and not (inside and starts[0] == 0):
            return rows
        if starts and not inside:
            return rows
    unprinted = _SEMICOLON
    single = len(blocks) == 1 or (len(blocks) == 2 and blocks[0][-1].text.endswith(":"))
    if single and not any(cuts) and not any(row.marker and not row.marker.weak for row in rows):
        cuts[-1] = _separated(tokens[-1], ";")
        if by_commas and not cuts[-1] and len(blocks) == 1 and _is_run_in(rows):
            cuts[-1], unprinted = _separated(tokens[-1], ","), COMMA
    return [
        row
        for block, each, starts in zip(blocks, tokens, cuts, strict=True)
        for row in (_cut_at(each, starts, unprinted) if starts else block)
    ]


def _enumerated(tokens: Sequence[_Token]) -> list[int]:
    starts: list[int] = []
    last: Marker | None = None
    for index, (_, word) in enumerate(tokens):
        marker = read_marker(word.text)
        if marker is None or marker.weak or marker.length < len(word.text):
            continue
        if last is None:
            fits = marker.is_bullet or marker.opens_a_list
        else:
            fits = marker == last if last.is_bullet else marker.follows(last)
        # "Type 1." ends a sentence; a marker with a full stop only counts after punctuation.
        if fits and (
            index == 0 or not word.text.endswith(".") or last or tokens[index - 1][1].text[-1] in ":.;"
        ):
            starts.append(index)
            last = marker
    return starts if len(starts) > 1 else []


def _is_run_in(rows: Sequence[Row]) -> bool:
    """The list finishes its own heading or lead-in: "Exclusion criteria were this, that, and the other"."""
    return rows[0].text[0].islower() or bool(cue("run_in").match(text_of(rows[:2]).replace("- ", "")))


def _separated(tokens: Sequence[_Token], separator: str) -> list[int]:
    """Starts of the parts between separators outside brackets, after any lead-in."""
    starts, depth = [0], 0
    for index, (_, word) in enumerate(tokens[:-1], 1):
        depth = max(0, depth + word.text.count("(") - word.text.count(")"))
        if separator == "," and ends_sentence(word, tokens[index][1]):
            break
        is_tied = separator == "," and _share_a_noun(word, [each for _, each in tokens[index : index + 2]])
        if word.text.endswith(separator) and not depth and not is_tied:
            starts.append(index)
    if len(starts) < (3 if separator == "," else 2):
        return []
    opening = [word.text for _, word in tokens[: starts[1]]]
    text = " ".join(opening)
    lead_in = cue("inclusion_lead_in", "exclusion_lead_in").search(text)
    if ": " in text:
        if not lead_in and not is_lead_in(text[: text.index(": ") + 1]):
            return []  # one criterion with its own list
        starts[0] = len(text[: text.index(": ")].split())
    elif lead_in:
        starts[0] = min(len(text[: lead_in.end()].split()), starts[1] - 1)
    return starts


def _share_a_noun(word: Word, ahead: Sequence[Word]) -> bool:
    following = ahead[-1] if ahead[0].text in ("and", "or") else ahead[0]
    return all(cue("shares_a_noun").fullmatch(each.text.rstrip(",")) for each in (word, following))


def _cut_at(tokens: Sequence[_Token], starts: Sequence[int], unprinted: Marker) -> list[Row]:
    end = next(
        (
            i + 1
            for i in range(starts[-1] + 1, len(tokens) - 1)
            if ends_sentence(tokens[i][1], tokens[i + 1][1])
        ),
        len(tokens),
    )
    x = tokens[0][0].x
    rows = _rows(tokens[: starts[0]], None, x)
    if rows and cue("inclusion_lead_in", "exclusion_lead_in").search(" ".join(row.text for row in rows)):
        rows = []
    for start, stop in pairwise([*starts, end]):
        marker = read_marker(tokens[start][1].text)
        part = tokens[start:stop]
        if marker is None or marker.weak or marker.length < len(part[0][1].text):
            marker = unprinted
            part = part[1:] if len(part) > 1 and part[0][1].text in ("and", "or") else part
        rows += _rows(part, marker, x)
    return rows + _rows(tokens[end:], None, x)


def ends_sentence(word: Word, following: Word) -> bool:
    abbreviated = word.text.lower().lstrip("(") in _ABBREVIATIONS
    return word.text.endswith(".") and following.text[0].isupper() and not abbreviated


def _rows(tokens: Sequence[_Token], marker: Marker | None, x: float) -> list[Row]:
    """The tokens as a paragraph of their own, with a hanging indent if it is an item."""
    rows: list[Row] = []
    text_x = x + (18 if marker else 0)
    for _, group in groupby(tokens, key=lambda token: id(token[0])):
        parts = list(group)
        line = replace(parts[0][0].line, words=tuple(word for _, word in parts))
        first = not rows
        rows.append(
            Row(
                line,
                line.text,
                marker if first else None,
                x if first else text_x,
                text_x,
                first,
                not first,
                first,
            )
        )
    return rows
