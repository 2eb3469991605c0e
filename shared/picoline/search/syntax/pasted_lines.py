"""Finds the search lines in pasted text, among numbers, hit counts, headings and line wraps."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.language.folding import plain_signs

MAX_ROWS = 5_000
_JOINERS = ("AND", "OR", "NOT")
_S_NUMBER = re.compile(r"(?<![\w\"-])S(?=\d{1,4}(?:\)|$| (?i:and|or|not) ))")
_STARTS_WITH_OPERATOR = r"(?i:and|or|not|adj\d*)(?![\w/-])"
_NUMBER = re.compile(
    rf"(?:#\s?|S|Search #?)?(\d{{1,4}}[a-z]?|[A-Z](?=[.:] ))"
    rf"(?:[.):](?!\d)|(?=[\s(\"]|$)|[,;](?=\D))\s*+(?!{_STARTS_WITH_OPERATOR})"
)
_COMMENT = re.compile(r"//|#+ ?[^\d\s#]|[-=_*]{3,}|\[[^\]]*\]$|<.*>$")
_TITLE = re.compile(
    r"(?:database|search strategy|date(?: of search| searched| run)?|searched|concept|block|notes?)\b"
    r"[\w ()]{0,20}:"
    r"|(?:ovid )?medline\b|pubmed(?: search.*| strategy)?$|total (?:references|hits|results|records)\b"
    r"|(?:#|no\.?|id|set)\s+(?:search|searches|query)\b|search(?:es| strategy| history)$",
    re.I,
)
_SYNTAX = re.compile(
    r"[\[*$\"]|\w\.[a-z]{2}\b|[)]\.|/(?:\s|$|\d)|\b(?:AND|OR|NOT|adj\d*)\b|#\d"
    r"|\b(?:or|and|not|limit|from) \(?\d"
)
_COUNT = re.compile(
    r"\s(?:\((\d[\d,. ]{0,12})\)?|(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,9}))(?: (?:results|hits|records))?$"
)
_BEFORE_COUNT = re.compile(
    r"(?:[\])/.\"]|\.[a-z,]{2,}|\b[a-z]{2}, ?[a-z]{2}|/[a-z]{2}|(?:\b(?:or|and|not) #?|#|[-,/])\d+|\t)$", re.I
)
_ENDS_OPEN = re.compile(r"(?:(?<![\w/-])(?:and|or|not|adj\d*|exp)|[(,])$", re.I)
_CONTINUES = re.compile(rf"{_STARTS_WITH_OPERATOR}|[)\[]|\.[a-z]{{2}}\b")
_ENDS_CLOSED = re.compile(r"(?:[\]/)]|\.[a-z,]{2,}\.?)$")
_REFERENCE = re.compile(r"#\d|^\(*\d+ (?:or|and|not) |\b(?:or|and)/ ?\d|^limit \d", re.I | re.M)


@dataclass(slots=True)
class PastedLine:
    name: str
    """What other lines call it: its printed number, or else its position."""
    text: str
    label: str = ""
    numbered: bool = False


def tidy(text: str) -> str:
    """Typographic signs and spaces as their plain forms."""
    return re.sub(
        r"[^\S\n\t]+", " ", unicodedata.normalize("NFKC", plain_signs("\n".join(text.splitlines())))
    )


def split_lines(text: str) -> tuple[list[PastedLine], list[str]]:
    if text.count("\n") >= MAX_ROWS:
        raise TooLargeError(_("Pasted text may have at most {most:,} rows.", most=MAX_ROWS))
    warnings: list[str] = []
    rows = _from_table([row for line in text.split("\n") if (row := line.strip())], warnings)
    numbered, has_references = _is_numbered(rows), bool(_REFERENCE.search(text))
    if not numbered and not has_references and _is_a_lone_first_line(rows):
        numbered = True
        note = _("the 1 that begins it was read as its number. If it belongs to a term, put that in quotes.")
        warnings.append(_("Line {number}: {reason}", number=1, reason=note))
    lines: list[PastedLine] = []
    label = ""
    for row in rows:
        last = lines[-1] if lines else None
        number = _NUMBER.match(row) if numbered else None
        if number and (not last or not _is_open(last.text) or _follows(last.name, number[1])):
            lines.append(
                PastedLine(number[1].lower(), _without_count(row[number.end() :]), label, numbered=True)
            )
            label = ""
        elif last and row.upper() in _JOINERS:
            last.text, label = f"{last.text} \n{row.upper()}\n", ""
        elif _is_heading(row, last, numbered=numbered):
            label = row.strip("#/-=_*[]<>: \t")[:200]
            warnings += [_("“{label}” was read as a heading, and is not searched.", label=label)] * bool(
                label
            )
        elif last and last.text.endswith("\n"):
            last.text, label = last.text + _without_count(row), ""
        elif last and not label and _continues(last.text, row, numbered=numbered, alone=not has_references):
            last.text = _without_count(f"{last.text} {row}".strip())
        else:
            name = str(len(lines) + 1) if not numbered else f"{last.name if last else 0}+"
            lines.append(
                PastedLine(name, _without_count(re.sub(r"^Final search: ", "", row, flags=re.I)), label)
            )
            label = ""
    has_s_numbers = numbered and any(re.match(r"S1\b", row) for row in rows)
    for place, line in enumerate(lines, 1):
        blocks = _in_blocks(line.text)
        if blocks.count("(") > line.text.count("("):
            note = _("an operator stands alone on its row, so the rows on each side were read as blocks.")
            warnings.append(_("Line {number}: {reason}", number=place, reason=note))
        line.text = _S_NUMBER.sub("#", blocks) if has_s_numbers else blocks
    printed = [int(line.name) for line in lines if line.name.isdigit()]
    if len(printed) == len(lines) and printed == sorted(printed, reverse=True):
        lines.reverse()
    return lines, warnings


def _in_blocks(text: str, joiners: str = "AND|NOT") -> str:
    """An operator with a row to itself joins whole rows. Of those, OR is applied first."""
    pieces = re.split(rf" \n({joiners})\n", text)
    blocks = [_in_blocks(piece, "OR") if joiners != "OR" else piece for piece in pieces[::2]]
    if len(blocks) > 1 and all(block.count("(") == block.count(")") for block in blocks):
        blocks = [f"({block})" if _has_loose_operator(block) else block for block in blocks]
    pieces[::2] = blocks
    return " ".join(pieces)


def _has_loose_operator(text: str) -> bool:
    depth = 0
    for found in re.finditer(r'"[^"]*"|[()]|(?<![\w-])(?:and|or|not)(?![\w-])', text, re.I):
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 0 and found[0].isalpha():
            return True
    return False


def _from_table(rows: list[str], warnings: list[str]) -> list[str]:
    """The rows of a search history saved with named columns, as numbered lines."""
    header = re.match(r'"?(?:search number|search|#)"?([,;\t])', rows[0], re.I) if rows else None
    if not header:
        return rows
    try:
        titles, *table = csv.reader(rows, delimiter=header[1], quotechar=None if header[1] == "\t" else '"')
    except csv.Error as error:
        raise InputError(_("The search history cannot be read as a table: {cause}.", cause=error)) from error
    records = [dict(zip((title.strip().lower() for title in titles), cells, strict=False)) for cells in table]
    column = next((name for name in ("query", "searches") if all(name in row for row in records)), None)
    if column is None:
        return rows
    numbers = [cells[0].strip("#. ") for cells in table]
    for number, record in zip(numbers, records, strict=True):
        if record.get("filters"):
            warnings.append(
                _(
                    "Line {number}: the filters “{filters}” were not carried over.",
                    number=number,
                    filters=record["filters"],
                )
            )
    return [f"{number}. {record[column]}" for number, record in zip(numbers, records, strict=True)]


def _is_numbered(rows: list[str]) -> bool:
    found = [match for row in rows if (match := _NUMBER.match(row))]
    if len(found) == 1:
        return bool(re.match(r"#1 |1[.):\t]", found[0].string))
    steps = sum(_follows(a[1], b[1]) or _follows(b[1], a[1]) for a, b in pairwise(found))
    starts_early = next(
        (bool(_NUMBER.match(r)) for r in rows if _NUMBER.match(r) or _SYNTAX.search(r)), False
    )
    return (starts_early and len(found) * 2 > len(rows)) or (
        steps * 2 >= len(found) > 1 and "1" in {m[1] for m in found}
    )


def _is_a_lone_first_line(rows: list[str]) -> bool:
    """ "1 gout.ti." has no second number to tell it from "1 year.ti.". Only one reading can lose records."""
    searches = (row for row in rows if not _is_heading(row, None, numbered=False))
    first = next(searches, "")
    return first.startswith("1 ") and [row for row in rows if _NUMBER.match(row)] == [first]


def _follows(earlier: str, later: str) -> bool:
    return earlier.isdigit() and later.isdigit() and int(later) == int(earlier) + 1


def _is_open(text: str) -> bool:
    unclosed = text.count("(") > text.count(")") and not _ENDS_CLOSED.search(text[-30:])
    return not text or unclosed or text.rfind("[") > text.rfind("]") or bool(_ENDS_OPEN.search(text[-10:]))


def _is_heading(row: str, last: PastedLine | None, *, numbered: bool) -> bool:
    if last and last.text.endswith("\n"):
        return bool(_COMMENT.match(row) or row.endswith(":")) and not _SYNTAX.search(row)
    if last and last.text and _is_open(last.text):
        return False
    if row.startswith("[") and last and not _ENDS_CLOSED.search(last.text[-30:]):
        return False
    if _COMMENT.match(row) or (_TITLE.match(row) and not re.search(r"\]|\.[a-z]{2}[.,]|/$", row)):
        return True
    if _SYNTAX.search(row) or _CONTINUES.match(row) or row[0] == "(" or row.isdigit():
        return False
    if row.endswith(":") and (" " in row or row[0].isupper()):
        return True
    return numbered and (not last or bool(_BEFORE_COUNT.search(last.text[-30:])))


def _continues(text: str, row: str, *, numbered: bool, alone: bool) -> bool:
    if _is_open(text) or _CONTINUES.match(row) or (numbered and row.replace(",", "").isdigit()):
        return True
    if numbered or alone:
        mid_term = not _BEFORE_COUNT.search(text[-30:]) or text.count('"') % 2 == 1
        return (mid_term and (numbered or "[" in text)) or text.count("(") > text.count(")")
    return False


def _without_count(text: str) -> str:
    text = re.sub(r"\t(?:Advanced|\d\d:\d\d:\d\d)\b", "", text).strip()
    start = max(len(text) - 30, 0)
    if count := _COUNT.search(text, start):
        before = text[: count.start()].rstrip()
        is_count = count[1] or count[0][0] == "\t" or _BEFORE_COUNT.search(before[-30:])
        if is_count and before and not _ENDS_OPEN.search(before[-10:]):
            return before
    return text
