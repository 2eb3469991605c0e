"""A footnote may change the criterion that cites it, and is not read as part of it."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

from picoline.core.messages import _
from picoline.core.ports.pages import Line
from picoline.criteria.flags import Flag
from picoline.criteria.records import Item
from picoline.criteria.structure.checks import quote
from picoline.criteria.structure.headings import criteria_heading
from picoline.criteria.structure.markers import read_marker
from picoline.criteria.structure.pages import Pages
from picoline.criteria.structure.sections import UNTYPED

_OPENING = 30
_LONGEST = 2000
"""Quoted whole, since an amendment may change nothing but a footnote's last words."""
_FEWEST_BULLETS = 3
"""So many lines that start with one mark are a list."""
# Not the power of "m²" or "10⁹". A dagger is never one, so it counts after a spaced number or unit too.
_CITED = re.compile(
    r"(?<=\S)(?:(?<!\b10)(?<![x×]10)(?<![\d/ ]m)(?<![\d/ ][cm]m)(?<![⁰¹²³⁴-⁹⁻])[⁰¹²³⁴-⁹]{1,2}|[ᵃᵇᶜᵈᵉᶠᵍ†‡¶]"
    r"|(?<!\*)\*{1,3}(?=[\s.,;:)]|$))"
    r"|(?:(?<=[^\W\d]{3} )[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠᵍ†‡]{1,2}|(?<=\S )[†‡]{1,2})(?![\w⁰¹²³⁴-⁹])"
)
_OPENS = re.compile(r"[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠᵍ†‡¶*]|- ")


def doubt_footnoted(items: Sequence[Item], notes_of: Callable[[Item], Iterable[str]]) -> None:
    """Flags each item that cites one, and its sub-items."""
    raised: dict[str | None, list[str]] = {}
    for item in items:
        own = (_("its footnote was not read: {text}", text=quote(note, _LONGEST)) for note in notes_of(item))
        raised[item.id] = [*raised.get(item.parent_id, ()), *map(Flag.UNREAD_FOOTNOTE.because, own)]
        item.flags += dict.fromkeys(raised[item.id])


def footnotes_of(item: Item) -> list[str]:
    """As its flags quote them, its parents' included."""
    raised = (flag for flag in item.flags if Flag.UNREAD_FOOTNOTE.among([flag]))
    return [flag.partition('"')[2].removesuffix('"') for flag in raised]


def doubt_marked(items: Sequence[Item], pages: Pages, used: Collection[int]) -> None:
    """Where a footnote is only a line that starts with its mark. Pasted, that line may pass for an item."""
    notes = {
        item.id: _printed_notes(item, pages, {item.page, max(used)} if item.page else used) for item in items
    }
    doubt_footnoted(items, lambda item: notes[item.id])
    openings = tuple(note.removeprefix("* ")[:_OPENING] for found in notes.values() for note in found)
    for item in items:
        if item.text.startswith(openings) and UNTYPED not in item.flags:
            item.flags.append(UNTYPED)


def _printed_notes(item: Item, pages: Pages, numbers: Collection[int]) -> list[str]:
    notes = []
    for mark in dict.fromkeys(_CITED.findall(item.text)):
        opening = re.compile(rf"{re.escape(mark)}(?![*⁰¹²³⁴-⁹]) ?\S")
        places = [
            (lines, index)
            for lines in (pages.read(n).lines for n in sorted(numbers))
            for index, line in enumerate(lines)
            if opening.match(line.text)
        ]
        if 0 < len(places) < _FEWEST_BULLETS:
            lines, index = places[0]
            if lines[index].text[:_OPENING] not in item.text:
                notes.append(_paragraph(lines[index:]))
    return notes


def _paragraph(lines: Sequence[Line]) -> str:
    """The first line, with those that it wraps on to."""
    parts = [lines[0].text]
    for above, line in pairwise(lines):
        is_close = 0 < line.top - above.top < 1.5 * line.size and abs(line.size - above.size) < 0.5
        marker = read_marker(line.text)
        if not is_close or (marker and not marker.weak) or _OPENS.match(line.text) or criteria_heading(line):
            break
        parts.append(line.text)
    return " ".join(parts)
