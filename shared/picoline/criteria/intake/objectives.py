"""Finds a protocol's primary objective and cuts it out word for word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from picoline.core.ports.pages import Line, Page
from picoline.criteria.intake.pasted_characters import repair
from picoline.criteria.intake.titles import CUES, joined

_AIM = r"(?:objective|aim|purpose)(?:s|\(s\))?"
_PRIMARY = r"(?:co-?)?(?:primary|main|principal)"
_MENTION = re.compile(rf"{_AIM}\b", re.IGNORECASE)
_STATEMENT = re.compile(
    rf"\bThe (?P<primary>{_PRIMARY} )?(?:\w+ )?{_AIM} "
    r"(?:(?:of|for) (?:the |this |our )?(?:[\w/,-]+ ){0,6}?(?:study|trial|research|project|[Pp]art \w+) )?"
    r"(?:is|are|was|will be)(?: to\b|:| as follows)"
)
_HEADING = re.compile(
    rf"[\d. ]*(?P<primary>{_PRIMARY} )?(?:(?:study|trial|efficacy|safety|specific|research) )?{_AIM}"
    r"(?: (?:and|&) \w+| of the (?:study|trial))?(?: \([^()]{1,30}\))?(?: ?:|\.?$|(?= (?-i:[A-Z])))",
    re.IGNORECASE,
)
_SUBHEADING = re.compile(
    rf"[\d. ]*(?:(?:{_PRIMARY}|efficacy|corresponding|{_AIM}|end ?points?|estimands?|outcomes?"
    r"|and|&|hypothes[ie]s)(?:\(s\))?\b[ :]*)+$|(?:part|phase|cohort|stage) \w{1,3}\b.{0,50}$",
    re.IGNORECASE,
)
_MARKER = re.compile(r"(?:primary ?:|[•▪◦●*–-]|\(?\d{1,2}[.)](?= |$)|\d(?:\.\d)+\.?(?= |$)) ?", re.IGNORECASE)
_NEXT_PART = re.compile(
    r"[\d. ]*(?:The|To|(?:Key )?Secondary|Primary|Exploratory|Inclusion|Exclusion|Endpoints?|Hypothes[ie]s"
    r"|(?:Study |Trial )(?i:design|population|endpoints?|type|duration|rationale))\b"
)
_SENTENCE_END = re.compile(r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\b[A-Z])\.(?= [A-Z]|$)")
_LONGEST = 900


@dataclass(frozen=True)
class Objective:
    text: str
    rank: int
    """Higher for one that the document itself calls primary."""


def find_objective(texts: Sequence[str]) -> tuple[int, Objective] | None:
    """The first page that states the objective best, from the pages' plain text."""
    best: tuple[int, Objective] | None = None
    for number, text in enumerate(texts, start=1):
        if not _MENTION.search(text):
            continue
        found = _cut([" ".join(row.split()) for row in repair(text).split("\n") if row.strip()])
        if found and CUES("amendment_history").search(text):
            found = Objective(found.text, 0)
        if found and (not best or found.rank > best[1].rank):
            best = number, found
        # Further on, a "primary objective" is as likely a cited trial's or a substudy's.
        if best and (best[1].rank == 2 or (best[1].rank == 1 and number > best[0] + 10)):
            break
    return best


def read_objective(page: Page) -> Objective | None:
    """The objective with its signs repaired, ended by its paragraph or cell."""
    rows = [line.text for line in page.lines[:1]]
    for above, line in pairwise(page.lines):
        rows += ["", line.text] if _apart(above, line) else [line.text]
    return _cut(rows)


def _apart(above: Line, line: Line) -> bool:
    if above.cell != line.cell:
        return True
    return line.text[0].isupper() and (line.top - above.top > 1.9 * line.size or line.bold != above.bold)


def _cut(rows: Sequence[str]) -> Objective | None:
    best = None
    for index, row in enumerate(rows):
        if not _MENTION.search(row):
            continue
        following = rows[index + 1 : index + 40]
        statement = _STATEMENT.search(" ".join([row, *following[:1]]))
        found = None
        if statement and statement.start() < len(row):
            text = _passage([row[statement.start() :], *following])
            found = Objective(text, 2 if statement["primary"] else 1)
        elif heading := _HEADING.match(row):
            found = _under_heading(
                [row[heading.end() :].strip(), *following], primary=bool(heading["primary"])
            )
        if found and len(found.text.split()) >= 5 and (not best or found.rank > best.rank):
            best = found
    return best


def _under_heading(rows: Sequence[str], *, primary: bool) -> Objective | None:
    for index, row in enumerate(rows):
        marker = _MARKER.match(row)
        words = row[marker.end() :] if marker else row
        if words and CUES("objective_opening").match(" ".join([words, *rows[index + 1 : index + 3]])):
            return Objective(_passage([words, *rows[index + 1 :]]), 2 if primary else 1)
        if words and not _SUBHEADING.match(words):
            break
        primary = primary or "primary" in row.lower()
    return None


def _passage(rows: Sequence[str]) -> str:
    """The first sentence; or, after a lead-in, the first item too. Nothing when its end is not in sight."""
    taken = [rows[0]]
    for row in rows[1:]:
        if _SENTENCE_END.search(joined(taken)):
            break
        marker = _MARKER.match(row)
        if taken[-1].endswith(":"):
            row = row[marker.end() :] if marker else row
            taken += [row] if row else []
        elif not row or marker or _NEXT_PART.match(row) or _HEADING.match(row):
            break
        else:
            taken.append(row)
    text = joined(taken)
    end = _SENTENCE_END.search(text)
    text = text[: end.end()] if end else text
    return text if len(text) <= _LONGEST and not text.endswith(":") else ""
