"""Pasted or typed text as a one-page document, so that it is cut by the same code as a PDF."""

import re
from collections.abc import Iterator

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.pages import Line, Overview, Page, Word
from picoline.criteria.intake.html_text import is_html, strip_html, unescape_entities
from picoline.criteria.intake.line_ends import with_line_ends
from picoline.criteria.intake.pasted_characters import repair
from picoline.criteria.intake.pasted_tables import without_tables

COLUMN_WIDTH = 6.0
LINE_HEIGHT = 12.0
MAX_CHARACTERS = 5_000_000
_TAB_STOP = 4

_HEADING = re.compile(r" {0,3}#{1,6} +(?!of\b)(?=\S)")
_RULE = re.compile(r" {0,3}(?:[-=_*]{3,}|```\w*)")
# Within a word, as in 10**9, two stars are an exponent.
_BOLD = re.compile(r"(?<![\\\d*_])(\*\*\*?|__)(?=[^\s*_])((?:(?!\1).){1,1000}?)(?<![\s\\])\1")
_STRUCK = re.compile(
    r"(?<![\\~])~~(?=[^\s~])(?:[^~\n]|\n(?! *(?:\n|[-*+#•] |\w{1,3}[.)] ))){1,1000}(?<!\s)~~"
)
"""It may wrap, but not into another paragraph or item."""
_ESCAPE = re.compile(r"\\{1,2}([!-/:-@\[\]-`{-~])")
_Run = tuple[str, bool]


class TextDocument:
    """Plain text, CSV, Markdown or HTML. Positions show indents and blank lines only."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise TooLargeError(
                _(
                    "The text has {count:,} characters; the limit is {most:,}.",
                    count=len(text),
                    most=MAX_CHARACTERS,
                )
            )
        # Cells come first, since a cell may hold HTML, but not where the whole text is a page of it.
        shown = strip_html(text if is_html(text) else without_tables("\n".join(text.splitlines())))
        seen, struck = _STRUCK.subn("", with_line_ends(repair(unescape_entities(shown.text))))
        self.warnings = [_("Text that is struck through was left out.")] * bool(
            struck or shown.has_struck_text
        )
        rows = list(_rows(seen))
        lines = tuple(
            Line(1, words, index * LINE_HEIGHT, (index + 1) * LINE_HEIGHT, LINE_HEIGHT, heading_level=level)
            for index, (runs, level) in enumerate(zip(rows, map(_level, seen.split("\n")), strict=True))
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


def _level(row: str) -> int | None:
    return heading[0].count("#") if (heading := _HEADING.match(row)) else None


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
