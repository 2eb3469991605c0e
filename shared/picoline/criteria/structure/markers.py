"""Reading what may be a list marker at the start of a line. Whether it is one depends on its neighbours."""

import re
from dataclasses import dataclass, replace

from picoline.core.ports.pages import UNREADABLE, Line, Word

_GLYPHS = "•●○◦▪▫■□◆◇♦❖➢➤►▶▸‣⁃∙·✓✔☐☑☒❑❒→⇒"
_WEAK_BULLETS = {"-", "–", "—", "−", "‐", "*", "+", "o", "§", "Ø", UNREADABLE}
_ROMAN = {
    tens + units: 10 * t + u
    for t, tens in enumerate(("", "x", "xx", "xxx"))
    for u, units in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
    if t or u
}
_ORDINAL = re.compile(
    r"(?P<open>[(\[]?)"
    r"(?P<label>(?P<code>(?:I|E|IC|EC|IN|EX|INC|EXC|INCL|EXCL|In|Ex)[ #-]?|#)?"
    r"(?P<stem>(?:\d{1,3}\.){0,4})(?P<number>\d{1,3})(?P<suffix>[a-z]?)"
    r"|(?P<letters>[ivx]{2,6}|[IVX]{2,6}|[A-Za-z]|aa|bb|cc|dd))"
    r"(?P<close>\.\)|\]\.|[.)\]:]|)"
)


_DASHED = re.compile(r"(\d{1,2})(- (?!and |or |to |\d)| ?[-–] ?(?=[A-Z][a-z]))")


@dataclass(frozen=True, slots=True)
class Reading:
    """A place in a sequence. Siblings share a style: "i." is both letter 9 and numeral 1."""

    style: str
    value: int


@dataclass(frozen=True, slots=True)
class Marker:
    label: str | None
    readings: tuple[Reading, ...]
    length: int
    """How many characters of the line's text it takes up."""
    weak: bool = False
    """Running text starts this way too: a dash, or a number without punctuation."""
    stem: str = ""
    """The label of the item that it would be a part of: 4 for "4a" and for "4.1"."""

    @property
    def is_bullet(self) -> bool:
        return self.label is None

    @property
    def opens_a_list(self) -> bool:
        return any(reading.value % 100 == 1 for reading in self.readings)

    def follows(self, earlier: "Marker") -> bool:
        return any(Reading(r.style, r.value + 1) in self.readings for r in earlier.readings)


def read_marker(text: str) -> Marker | None:
    first, _, rest = text.partition(" ")
    if not first:
        return None
    if first in _WEAK_BULLETS or first[0] in _GLYPHS or (len(first) == 1 and "\ue000" <= first <= "\uf8ff"):
        # A tick box or a dash may stand before the number.
        inner = _ordinal(rest) if len(first) == 1 else None
        titled = inner and inner.stem and rest[inner.length :].lstrip()[:1].isupper()
        if inner and (titled or not inner.weak) and inner.readings[0].style.startswith("1"):
            return replace(inner, length=inner.length + 2)
        glyph = "-" if first in "–—−‐" else first[0]
        length = len(first) - len(first.lstrip(first[0]))
        return Marker(None, (Reading(glyph, 0),), length, weak=first in _WEAK_BULLETS)
    if re.match(r"-[A-Z][a-z]", first):
        return Marker(None, (Reading("-", 0),), 1, weak=True)
    if dashed := _DASHED.match(text):
        weak = dashed[2] != "- "  # "5-Fluorouracil" and "18 - 65" start running text
        return Marker(dashed[1], (Reading("1-", int(dashed[1])),), dashed.end(), weak)
    return _ordinal(text)


def _ordinal(text: str) -> Marker | None:
    match = _ORDINAL.match(text)
    if not match:
        return None
    opening, closing, after = match["open"], match["close"], text[match.end() : match.end() + 2]
    glued = after[:1] not in ("", " ")
    if glued and not (
        closing and (re.fullmatch("[A-Z][a-z]", after) or (match["number"] and after.isalpha()))
    ):
        return None
    if opening and closing[:1] != {"(": ")", "[": "]"}[opening]:
        return None
    shape = opening or (")" if ")" in closing else "")
    if letters := match["letters"]:
        if closing in ("", ":"):
            return None
        return _lettered(letters, shape, match.end())
    stem, number = match["stem"], match["number"]
    style = f"1{shape}{(match['code'] or '').strip(' #-')}{stem}"
    weak = closing in ("", ":") and not (
        match["code"] and (closing or number.startswith("0") or match["code"] == "#")
    )
    parent = stem + number if match["suffix"] else stem.rstrip(".")
    return Marker(match["label"], (Reading(style, int(number)),), match.end(), weak, parent)


def _lettered(letters: str, shape: str, length: int) -> Marker | None:
    lower, readings = letters.lower(), []
    if lower in _ROMAN:
        readings.append(Reading(("I" if letters.isupper() else "i") + shape, _ROMAN[lower]))
    if len(lower) == 1 or lower not in _ROMAN:
        value = ord(lower[0]) - ord("a") + 1 + 26 * (len(lower) - 1)
        readings.append(Reading(("A" if letters.isupper() else "a") + shape, value))
    return Marker(letters, tuple(readings), length)


def words_after(line: Line, length: int) -> tuple[Word, ...]:
    """The line's words without their first `length` characters."""
    for index, word in enumerate(line.words):
        if length <= 0:
            return line.words[index:]
        if length < len(word.text):
            x0 = word.x0 + (word.x1 - word.x0) * length / len(word.text)
            return (replace(word, text=word.text[length:], x0=x0), *line.words[index + 1 :])
        length -= len(word.text) + 1
    return ()
