"""HTML as the plain text that a browser would show."""

import html
import re
from dataclasses import dataclass, field

from picoline.core.files.numerals import letters, roman
from picoline.core.files.signs import SYMBOL, UNDERLINED_SIGNS, superscript
from picoline.criteria.intake.typed_tables import as_lists

_BLOCKS = "p|div|h[1-6]|table|tr|caption|blockquote|section|article|dl|dt|dd|hr|pre"
_OTHERS = (
    "ul|ol|li|br|b|strong|i|em|u|sup|sub|span|a|font|td|th|tbody|thead|html|body|meta|link|img|o:p|ins|mark"
)
_STRUCK = ("s", "strike", "del")
_UNSEEN = ("head", "script", "style")
_EMPTY = ("br", "hr", "img", "meta", "link", "col", "input", "wbr")
_ATTRIBUTES = (
    r"""((?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)|\s+(?:nowrap|reversed|hidden|compact))*)\s*/?>"""
)
_DECLARATION = r"<!(?:--|doctype|\[)[^<>]*>|<\?xml[^<>]*>"
_KNOWN_TAG = re.compile(
    rf"(?<!\\)<(/?)({_BLOCKS}|{_OTHERS}|{'|'.join(_STRUCK + _UNSEEN)}){_ATTRIBUTES}|{_DECLARATION}",
    re.IGNORECASE,
)
_ANY_TAG = re.compile(rf"(?<!\\)<(/?)([a-z][a-z\d:-]{{0,40}}){_ATTRIBUTES}|{_DECLARATION}", re.IGNORECASE)
_LAYOUT_TAG = re.compile(r"(?<!\\)(?:</(?:p|div|li|ul|ol|tr|table|h[1-6])>|<li>)", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_ATTRIBUTE = re.compile(r"""\s(type|start|value|colspan|rowspan)=["']?(\w{1,6})""", re.IGNORECASE)
_LOOKS = {
    "s": re.compile(r"line-through|class=\W?msoDel", re.IGNORECASE),
    "u": re.compile(r"text-decoration[^;]{0,20}underline", re.IGNORECASE),
    "sup": re.compile(r"vertical-align: ?super", re.IGNORECASE),
    "head": re.compile(r"display: ?none", re.IGNORECASE),
    "symbol": re.compile(r"""(?:font-family:\s*|face=)["']?symbol\b""", re.IGNORECASE),
}
_CLASSES = re.compile(r"""\sclass=(?:"([^"]*)"|'([^']*)'|(\S+))""", re.IGNORECASE)
_SHEET = re.compile(r"<style\b[^<>]*>((?:[^<]|<!--)*+)", re.IGNORECASE)
_DEEPEST = 12
_MOST_OPEN = 64


@dataclass(frozen=True)
class Shown:
    text: str
    has_struck_text: bool


def unescape_entities(text: str) -> str:
    """Needs the semicolon, which `html.unescape` does not: it would read "signs&notes" as "signs¬es"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def is_html(text: str) -> bool:
    return bool(_LAYOUT_TAG.search(text))


def strip_html(text: str) -> Shown:
    """Lists get their markers and indents; headings and bold become Markdown. Entities are left.

    Outside a page of HTML only known tags count, so "<5 and >3" stays as it is.
    """
    is_a_page = is_html(text)
    writer = _Writer(_style_sheet(text), flowing=is_a_page)
    text = _without_comments(text) if is_a_page else text
    closed = {name.lower() for name in re.findall(r"</([\w:-]{1,41})>", text)}
    position = 0
    for tag in (_ANY_TAG if is_a_page else _KNOWN_TAG).finditer(text):
        name = (tag[2] or "").lower()
        if name and name not in closed and not (_KNOWN_TAG.fullmatch(tag[0]) or tag[3] or name in _EMPTY):
            continue  # such as "<ULN>"
        writer.write(text[position : tag.start()])
        position = tag.end()
        if name and (name in closed or name not in _STRUCK):
            writer.tag(name, tag[3], opening=not tag[1])
    writer.write(text[position:])
    return Shown(writer.finish(), writer.met_struck_text)


def _style_sheet(text: str) -> dict[str, set[str]]:
    """The looks that each selector, such as "span.c1", gives. Google Docs sets all of them so."""
    sheet: dict[str, set[str]] = {}
    for rule in "}".join(_SHEET.findall(text)).replace("<!--", "").split("}"):
        selectors, _brace, style = rule.rpartition("{")
        # What a sheet hides may be a tab that the page shows on a click.
        if looks := _looks_of(style) - {"head"}:
            for selector in re.split(r"\*/|\{", selectors)[-1].split(","):
                sheet.setdefault(selector.strip().lower(), set()).update(looks)
    return sheet


def _looks_of(style: str) -> set[str]:
    return {look for look, pattern in _LOOKS.items() if pattern.search(style)}


def _without_comments(text: str) -> str:
    """Word's hold whole documents of settings."""
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in rest)


@dataclass
class _List:
    style: str | None
    number: int
    indent: int
    text_indent: int

    def marker(self) -> str:
        if self.style is None:
            return "•"
        spell = {"a": letters, "i": roman}.get(self.style.lower(), str)
        return f"{spell(self.number).upper() if self.style.isupper() else spell(self.number)}."


@dataclass
class _Table:
    start: int
    rows: list[dict[int, tuple[int, int | None]]] = field(default_factory=list)
    """Where each column's cell starts and ends among the parts written."""
    column: int = 0
    covered: dict[int, int] = field(default_factory=dict)
    """For each column, the first row that no cell from above reaches into."""

    def close_cell(self, end: int) -> None:
        if self.rows and self.rows[-1]:
            column, (start, known) = next(reversed(self.rows[-1].items()))
            self.rows[-1][column] = start, end if known is None else known

    def open_cell(self, start: int, attributes: dict[str, str]) -> None:
        self.close_cell(start)
        self.rows = self.rows or [{}]
        while self.covered.get(self.column, 0) >= len(self.rows):
            self.column += 1
        across, down = (min(_number(attributes, name) or 1, 500) for name in ("colspan", "rowspan"))
        if self.column < _MOST_OPEN:
            self.rows[-1][self.column] = start, None
            self.covered[self.column] = len(self.rows) + down - 1
        self.column += across

    def cells(self, parts: list[str]) -> list[list[str]]:
        width = max((max(row, default=0) for row in self.rows), default=0) + 1
        return [
            ["".join(parts[slice(*row.get(column, (0, 0)))]).strip() for column in range(width)]
            for row in self.rows
        ]


def _number(attributes: dict[str, str], name: str) -> int | None:
    return int(attributes[name]) if attributes.get(name, "").isdecimal() else None


class _Writer:
    def __init__(self, sheet: dict[str, set[str]], *, flowing: bool) -> None:
        self.met_struck_text = False
        self._sheet = sheet
        self._parts: list[str] = []
        self._flowing = flowing  # Line ends in the source mean nothing, as in a browser.
        self._lists: list[_List] = []
        self._tables: list[_Table] = []
        self._open: list[tuple[str, set[str]]] = []
        """Each open element, with how it makes its text look."""
        self._breaks = 0
        self._marker = ""

    def finish(self) -> str:
        while self._tables:
            self._table("table", {}, opening=False)
        return "".join(self._parts)

    def write(self, text: str) -> None:
        looks = {look for _name, own in self._open for look in own}
        if not text or looks.intersection(_UNSEEN):
            return
        if looks.intersection(_STRUCK):
            self.met_struck_text = self.met_struck_text or bool(text.strip())
            return
        if self._flowing and "pre" not in looks:
            text = re.sub(r"\s+", " ", text)
        if self._breaks or self._marker:
            if not (text := text.lstrip()):
                return
            indent = " " * (self._lists[-1].text_indent if self._lists else 0)
            self._parts.append("\n" * self._breaks + (self._marker or indent))
            self._breaks, self._marker = 0, ""
        self._parts.append(_as_it_looks(text, looks))

    def tag(self, name: str, source: str, *, opening: bool) -> None:
        attributes = {key.lower(): value for key, value in _ATTRIBUTE.findall(source)}
        self._track(name, source, opening=opening)
        if name in ("table", "tr", "td", "th"):
            self._table(name, attributes, opening=opening)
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
            if name[1:].isdigit() and not (self._lists or self._tables):
                self._marker = f"{'#' * int(name[1:])} " * opening

    def _track(self, name: str, source: str, *, opening: bool) -> None:
        names = [each for each, _looks in self._open]
        # A paragraph, an item or a cell needs no closing tag.
        if (names[-1:] == [name] and name in ("p", "li", "td", "th")) or (not opening and name in names):
            del self._open[len(names) - 1 - names[::-1].index(name) :]
        if opening and name not in _EMPTY:
            classes = " ".join(map("".join, _CLASSES.findall(source))).lower().split()
            selectors = (f"{element}.{each}" for each in classes for element in ("", name))
            looks = _looks_of(source).union(*(self._sheet.get(each, ()) for each in selectors))
            self._open.append((name, {"b" if re.fullmatch(r"h\d|strong", name) else name, *looks}))
            del self._open[:-_MOST_OPEN]

    def _table(self, name: str, attributes: dict[str, str], *, opening: bool) -> None:
        table = self._tables[-1] if self._tables else None
        if name == "table" and opening:
            self._tables.append(_Table(len(self._parts)))
        elif table and name in ("td", "th") and opening:
            table.open_cell(len(self._parts), attributes)
        elif table:
            table.close_cell(len(self._parts))
            if name == "tr" and opening:
                table.rows.append({})
                table.column = 0
            elif name == "table" and self._tables.pop() and len(self._tables) < _DEEPEST:
                first = next((start for row in table.rows for start, _end in row.values()), table.start)
                if lists := as_lists(table.cells(self._parts)):
                    self._parts[first:] = [f"\n\n{lists}"]

    def _list(self, name: str, attributes: dict[str, str], *, opening: bool) -> None:
        if opening:
            indent = self._lists[:_DEEPEST][-1].text_indent if self._lists else 0
            start = _number(attributes, "start")
            style = attributes.get("type", "1") if name == "ol" else None
            self._lists.append(_List(style, 0 if start is None else start - 1, indent, indent))
        elif self._lists:
            self._lists.pop()
        self._breaks, self._marker = max(self._breaks, 1 if self._lists else 2), self._marker * opening

    def _item(self, attributes: dict[str, str]) -> None:
        if not self._lists:
            self._list("ul", {}, opening=True)
        current = self._lists[-1]
        value = _number(attributes, "value")
        current.number = current.number + 1 if value is None else value
        self._marker = f"{' ' * current.indent}{current.marker()} "
        current.text_indent = len(self._marker)
        self._breaks = max(self._breaks, 1)


def _as_it_looks(text: str, looks: set[str]) -> str:
    if "symbol" in looks:
        text = "".join(
            SYMBOL.get(ord(letter), letter) for letter in unescape_entities(text).replace("\xa0", " ")
        )
    if "u" in looks and (sign := unescape_entities(text).strip()) in UNDERLINED_SIGNS:
        text = unescape_entities(text).replace(sign, UNDERLINED_SIGNS[sign])
    if "sup" in looks and len(text) < 12:
        text = superscript(unescape_entities(text))
    return re.sub(r"\S(?:.*\S)?", r"**\g<0>**", text) if "b" in looks else text
