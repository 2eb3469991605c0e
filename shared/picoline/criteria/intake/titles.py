"""Picks a protocol's full title from a page, by its label, wording, size and weight."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from statistics import median

from picoline.core.ports.pages import Line, Page

TITLE_LABEL = re.compile(
    r"(?:(?:full|official|long|scientific|clinical) )?(?:(?:protocol|study|trial|project|research) )?"
    r"title(?: of (?:the )?(?:study|trial|protocol|project))?(?: ?:|$|(?= (?-i:[A-Z]))(?! page))",
    re.IGNORECASE,
)
_OTHER_FIELD = re.compile(
    r"(?:(?:short|brief|lay|public|running|abbreviated) title|[\w ./()-]{0,35}"
    r"(?:number|no\.|code|name|date|version|sponsor|investigators?|compounds?|drug|product|phase|acronym)"
    r" ?[:#]|(?:study|protocol|trial) (?:id|number|code)\b|sponsor\b"
    r"|(?:protocol|amendment|version|eudract|ind|nct)\b[ #:.]*(?:no\.? |number )?[\w-]*\d|NCT\d)",
    re.IGNORECASE,
)
_DOCUMENT_KIND = re.compile(
    r"\(?(?:(?:amended|final|clinical|study|trial|research|investigational?) )*"
    r"(?:protocol|plan|title page)\)?",
    re.IGNORECASE,
)
_WORDING = re.compile(
    r"\b(?:study|trial|phase|randomi[sz]ed|blind(?:ed)?|open.label|multi-?cent(?:er|re)|controlled"
    r"|placebo|pilot|efficacy|safety|effects?|evaluat\w+|compar\w+|assess\w*|versus|vs|patients|subjects"
    r"|participants|adults?|children|women|treatment|therapy|prevention|cohort|prospective)\b",
    re.IGNORECASE,
)
_NOT_A_TITLE = re.compile(
    r"\b(?:confidential\w*|proprietary|property of|disclos\w+|copyright|will be|must|shall|contents"
    r"|this (?:document|protocol|study|trial)|summary of changes"
    r"|inc|ltd|gmbh|llc|ph\.?d|e-?mail)\b|\.{4}|(?:\. ){4}|@",
    re.IGNORECASE,
)
_CRITERIA_BEGIN = re.compile(r"[\W\d]*(?:\w+ )?(?:inclusion|exclusion|eligibility)\b", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[-•*▪◦]|\(?\w{1,2}[.)] ")
_UNFINISHED = re.compile(r"(?:\b(?:a|an|and|for|in|of|on|or|the|to|with|versus)|[,:-])$", re.IGNORECASE)
_MAX_LINES = 80


def labelled_title(page: Page) -> str | None:
    """What follows a label such as "Protocol Title:"."""
    lines = page.lines[:_MAX_LINES]
    for index, line in enumerate(lines):
        if label := TITLE_LABEL.match(line.text):
            rest = line.text[label.end() :].split()
            words = line.words[len(line.words) - len(rest) :]
            first = [replace(line, words=(replace(words[0], text=rest[0]), *words[1:]))] if rest else []
            block = next(_blocks([*first, *lines[index + 1 :]]), [])
            text = _text(block)
            if (
                3 <= len(text.split()) <= 90
                and not _OTHER_FIELD.match(text)
                and not _NOT_A_TITLE.search(text)
            ):
                return text
    return None


def prominent_title(page: Page) -> str | None:
    """The block that most reads and looks like a title, if any does."""
    lines = list(takewhile(lambda line: not _CRITERIA_BEGIN.match(line.text), page.lines[:_MAX_LINES]))
    if not lines:
        return None
    body_size = median(line.size for line in page.lines[:_MAX_LINES])
    best = max(_blocks(lines), key=lambda block: _score(block, body_size))
    return _text(best) if _score(best, body_size) >= 3 else None


def joined(rows: Sequence[str]) -> str:
    """Rows as running text. A hyphen at the end of a row stays, as it is usually a compound's."""
    return re.sub(r"(?<=\w-)\n(?!(?:and|or|to)\b)", "", "\n".join(rows)).replace("\n", " ").strip()


def _text(block: Sequence[Line]) -> str:
    return joined([line.text for line in block])


def _score(block: Sequence[Line], body_size: float) -> float:
    text = _text(block)
    if not 4 <= len(text.split()) <= 90 or _NOT_A_TITLE.search(text) or _DOCUMENT_KIND.fullmatch(text):
        return 0
    if _OTHER_FIELD.match(text) or _LIST_ITEM.match(text) or re.search(r"[a-z]{4}\. [A-Z]|:$", text):
        return 0
    wording = min(len({word.lower() for word in _WORDING.findall(text)}), 5)
    larger = max(line.size for line in block) / max(body_size, 1) - 1
    looks = any(line.bold for line in block) + max(-2, min(larger * 6, 3))
    return wording + looks + (len(text.split()) >= 8) - 2 * text.endswith(".") - (not wording)


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    block = list(lines[:1])
    for above, line in pairwise(lines):
        if not _continues(above, line):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _continues(above: Line, line: Line) -> bool:
    if above.cell != line.cell or _OTHER_FIELD.match(line.text) or _CRITERIA_BEGIN.match(line.text):
        return False
    if _DOCUMENT_KIND.fullmatch(above.text) or (
        _OTHER_FIELD.match(above.text) and not _is_short_title(above)
    ):
        return False
    step = (line.top - above.top) / max(line.size, above.size, 1)
    if _UNFINISHED.search(above.text) or line.text[0].islower():
        return 0 < step < 2.8
    same_look = abs(above.size - line.size) < 1 and above.bold == line.bold
    return same_look and 0 < step < 1.62 and not _DOCUMENT_KIND.fullmatch(line.text)


def _is_short_title(line: Line) -> bool:
    return "title" in line.text[:20].lower()
