"""Pasted or typed text as a one-page document, so that it is cut by the same code as a PDF."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.pages import Line, Overview, Page, Word
from picoline.criteria.intake.pasted_characters import repair

COLUMN_WIDTH = 6.0
LINE_HEIGHT = 12.0
MAX_CHARACTERS = 5_000_000
_TAB_STOP = 4

_HEADING = re.compile(r" {0,3}#{1,6} +(?!of\b)(?=\S)")
_RULE = re.compile(r" {0,3}(?:[-=_*]{3,}|```\w*)")
# Within a word, as in 10**9, two stars are an exponent.
_BOLD = re.compile(r"(?<![\\\d*_])(\*\*\*?|__)(?=[^\s*_])((?:(?!\1).){1,1000}?)(?<![\s\\])\1")
_ESCAPE = re.compile(r"\\{1,2}([!-/:-@\[\]-`{-~])")
_Run = tuple[str, bool]

_BLOCKS = "p|div|h[1-6]|table|tr|blockquote|section|article|dl|dt|dd|hr|pre"
_OTHERS = "ul|ol|li|br|b|strong|i|em|u|sup|sub|span|a|font|td|th|tbody|thead|html|body|meta|link|img|o:p"
_UNSEEN = ("head", "script", "style")
_TAG = re.compile(
    rf"(?<!\\)<(/?)({_BLOCKS}|{_OTHERS}|{'|'.join(_UNSEEN)})"
    r"""((?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*)\s*/?>|<!(?:--|doctype)[^<>]*>""",
    re.IGNORECASE,
)
_LAYOUT_TAG = re.compile(r"(?<!\\)(?:</(?:p|div|li|ul|ol|tr|h[1-6])>|<li>)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_ATTRIBUTE = re.compile(r"""\s(type|start|value)=["']?(\w{1,6})""", re.IGNORECASE)
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_DEEPEST = 12


class TextDocument:
    """Plain text, Markdown or HTML. Positions show indents and blank lines only."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise TooLargeError(
                _(
                    "The text has {count:,} characters; the limit is {most:,}.",
                    count=len(text),
                    most=MAX_CHARACTERS,
                )
            )
        rows = list(_rows(repair(unescape_entities(strip_html(text)))))
        lines = tuple(
            Line(1, words, top=index * LINE_HEIGHT, bottom=(index + 1) * LINE_HEIGHT, size=LINE_HEIGHT)
            for index, runs in enumerate(rows)
            if (words := _words(runs))
        )
        self.text = "\n".join("".join(part for part, _bold in runs) for runs in rows).strip("\n")
        """The text without markup, its indents and blank lines kept."""
        width = max((line.x1 for line in lines), default=0.0)
        self._page = Page(1, max(width, 80 * COLUMN_WIDTH), max(len(rows), 1) * LINE_HEIGHT, lines)

    def overview(self) -> Overview:
        return Overview(texts=(self.text,), paginated=False)

    def read(self, number: int) -> Page:
        if number != 1:
            raise InputError(_("Plain text has one page, so there is no page {number}.", number=number))
        return self._page


def _rows(text: str) -> Iterator[list[_Run]]:
    """Each row as runs of text, with whether each is bold."""
    rows = [row.expandtabs(_TAB_STOP).rstrip() for row in text.split("\n")]
    for row, below in zip(rows, [*rows[1:], ""], strict=True):
        heading = _HEADING.match(row)
        if heading:
            row = row[heading.end() :].rstrip("#").rstrip()
        elif _RULE.fullmatch(row):
            row = ""
        underlined = len(row) <= 60 and row[:1].isalpha() and below.startswith(("===", "---"))
        all_bold = bool(heading or (underlined and _RULE.fullmatch(below)))
        yield [(_ESCAPE.sub(r"\1", part), bold or all_bold) for part, bold in _runs(row)]


def _runs(row: str) -> Iterator[_Run]:
    position = 0
    for bold in _BOLD.finditer(row):
        yield row[position : bold.start()], False
        yield bold[2], True
        position = bold.end()
    yield row[position:], False


def _words(runs: list[_Run]) -> tuple[Word, ...]:
    weights = b"".join(bytes([bold]) * len(part) for part, bold in runs)
    return tuple(
        Word(
            word[0], word.start() * COLUMN_WIDTH, word.end() * COLUMN_WIDTH, bold=bool(weights[word.start()])
        )
        for word in re.finditer(r"\S+", "".join(part for part, _bold in runs))
    )


def unescape_entities(text: str) -> str:
    """Needs the semicolon, which `html.unescape` does not: it would read "signs&notes" as "signs¬es"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def strip_html(text: str) -> str:
    """Lists get their markers and indents; headings and bold become Markdown. Entities are left.

    Only known tags count, so "<5 and >3" stays as it is.
    """
    writer = _Writer(flowing=bool(_LAYOUT_TAG.search(text)))
    position = 0
    for tag in _TAG.finditer(text):
        writer.write(text[position : tag.start()])
        position = tag.end()
        if tag[2]:
            attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(tag[3])}
            writer.tag(tag[2].lower(), attributes, opening=not tag[1])
    writer.write(text[position:])
    return "".join(writer.parts)


@dataclass
class _List:
    style: str | None
    number: int
    indent: int
    text_indent: int

    def marker(self) -> str:
        if self.style is None:
            return "•"
        label = str(self.number)
        if self.style in "aA" and 0 < self.number <= len(ascii_lowercase):
            label = ascii_lowercase[self.number - 1]
        elif self.style in "iI" and 0 < self.number < 40:
            label = "x" * (self.number // 10) + _ROMAN_UNITS[self.number % 10]
        return f"{label.upper() if self.style.isupper() else label}."


class _Writer:
    def __init__(self, *, flowing: bool) -> None:
        self.parts: list[str] = []
        self._flowing = flowing  # Line ends in the source mean nothing, as in a browser.
        self._lists: list[_List] = []
        self._inside: set[str] = set()
        self._breaks = 0
        self._marker = ""

    def write(self, text: str) -> None:
        if self._flowing:
            text = re.sub(r"\s+", " ", text)
        if not text or self._inside.intersection(_UNSEEN):
            return
        if self._breaks or self._marker:
            if not (text := text.lstrip()):
                return
            indent = " " * (self._lists[-1].text_indent if self._lists else 0)
            self.parts.append("\n" * self._breaks + (self._marker or indent))
            self._breaks, self._marker = 0, ""
        if "sup" in self._inside and re.fullmatch(r"[-−+]?\d+", text.strip()):
            text = text.translate(_RAISED)
        if self._inside.intersection(("b", "strong", "h")):
            text = re.sub(r"\S(?:.*\S)?", r"**\g<0>**", text)
        self.parts.append(text)

    def tag(self, name: str, attributes: dict[str, str], *, opening: bool) -> None:
        style = "h" if re.fullmatch(r"h\d", name) else name
        (self._inside.add if opening else self._inside.discard)(style)
        if name in ("ul", "ol"):
            self._list(name, attributes, opening=opening)
        elif name == "li" and opening:
            self._item(attributes)
        elif name in ("td", "th"):
            self.write(" ")
        elif name == "br":
            self._breaks = min(self._breaks + 1, 2)
        elif re.fullmatch(_BLOCKS, name):
            self._breaks = max(self._breaks, 1 if self._lists else 2)

    def _list(self, name: str, attributes: dict[str, str], *, opening: bool) -> None:
        if opening:
            indent = self._lists[:_DEEPEST][-1].text_indent if self._lists else 0
            start = attributes.get("start", "")
            style = attributes.get("type", "1") if name == "ol" else None
            self._lists.append(_List(style, int(start) - 1 if start.isdecimal() else 0, indent, indent))
        elif self._lists:
            self._lists.pop()
        self._breaks = max(self._breaks, 1 if self._lists else 2)

    def _item(self, attributes: dict[str, str]) -> None:
        if not self._lists:
            self._list("ul", {}, opening=True)
        current = self._lists[-1]
        value = attributes.get("value", "")
        current.number = int(value) if value.isdecimal() else current.number + 1
        self._marker = f"{' ' * current.indent}{current.marker()} "
        current.text_indent = len(self._marker)
        self._breaks = max(self._breaks, 1)
