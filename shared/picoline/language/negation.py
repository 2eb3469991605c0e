"""What an English text denies or excepts, and how far each such word reaches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from picoline.language.cues import Cue, Cues, Span, behind, pattern
from picoline.language.quantities import read_quantities
from picoline.language.source import Source

Kind = Literal["negation", "exception"]
Form = Literal["plain", "barred", "implied", "affix", "allowed"]

CUES = Cues(__file__, "negation.toml")
_FARTHEST = 600
_BREAK = r"[;?!\n•]|(?<!\.[a-z])(?<!\bvs)\.(?= |$)"
_ENDS = {
    "clause": rf"{_BREAK}|{CUES.words('ends.clause')}",
    "phrase": rf"{_BREAK}|{CUES.words('ends.clause')}|(?<!-)(?P<link>{CUES.words('ends.phrase')})(?!-)",
}
_STOP = {
    scope: pattern(rf"(?P<open>[(\[])|(?P<close>[)\]])|(?P<comma>, )|{ends}") for scope, ends in _ENDS.items()
}
_CLAUSE_START = pattern(rf"[()\[\]]|: |{_BREAK}|{CUES.words('ends.clause.turn')}")
_WIDENED = pattern(rf"(?:^\W*|[.;:] |{CUES.words('modal')} )$")
_GOVERNS = pattern(rf"{CUES.words('governs')} $")
_UNNAMED = pattern(rf"(?:\W|{CUES.words('names_nothing')})*")
_LAST_IN_A_LIST = pattern(r"\b(?:n?or|and|etc|including|such as|e\.g)\b")
_WORD_AFTER = pattern(r"[ -]?\w+(?:-\w+)*")
_WORD_BEFORE = pattern(r"\w[\w/-]*(?: [A-Z0-9]\b)?[ -]?$")
_LOOSE_ENDS = pattern(
    r"(?:[\s,:(-]|\b(?:and|or|but|n?either|with|who|that|is|are|has|have|does|do|must)\b){0,12}$"
)


@dataclass(frozen=True)
class Scope:
    kind: Kind
    cue: Span
    covers: Span
    """Empty when nothing follows, as in a lead-in that ends "except:"."""
    form: Form = "plain"
    """How it is said. negation.toml describes each."""


def scopes(text: str) -> list[Scope]:
    """In the order of their cues. Scopes may nest: "no [history of non-[compliance]]"."""
    text = re.sub(r"[^\S\n]", " ", text.replace("’", "'"))
    found = list(_cues_in(text))
    result, limit = [], len(text)
    for rule, cue in reversed(found):
        kind, form, *_ = rule.kind.split(".")
        covers = _ahead(text, rule, cue, limit) if rule.direction == "forward" else _back(text, rule, cue)
        result.append(Scope(cast(Kind, kind), cue, covers, cast(Form, form)))
        if form == "plain" and rule.direction == "forward" and not _in_brackets(text, cue[0]):
            limit = cue[0]
    return result[::-1]


@cache
def _rules() -> tuple[list[Cue], re.Pattern[str]]:
    """Of the rules that match at one place, the first in the file wins."""
    rules = CUES.of("pseudo", "negation", "exception")
    choices = "|".join(f"({CUES.source(rule)})" for rule in rules)
    return rules, pattern(rf"(?<![a-z])(?:{choices})(?:(?<=non)|(?<=un)|(?![a-z]))")


def _cues_in(text: str) -> Iterator[tuple[Cue, Span]]:
    rules, any_cue = _rules()
    for match in any_cue.finditer(text):
        rule = rules[cast(int, match.lastindex) - 1]
        if not rule.kind.startswith("pseudo") and not _turns_a_comparator(text, match.start()):
            yield rule, match.span()


def _turns_a_comparator(text: str, start: int) -> bool:
    """As in "must not weigh over 100 kg", which is a limit."""
    return any(each.start == 0 for each in read_quantities(Source(text[start : start + 80]).text))


def _in_brackets(text: str, position: int) -> bool:
    first = max(0, position - _FARTHEST)
    return text.rfind("(", first, position) > text.rfind(")", first, position)


def _ahead(text: str, rule: Cue, cue: Span, limit: int) -> Span:
    start, limit = cue[1], min(limit, cue[1] + _FARTHEST)
    if rule.scope == "word":
        word = _WORD_AFTER.match(text, start)
        return _trimmed(text, start, word.end() if word else start)
    # A denial that opens its sentence, or follows "must", is what the sentence says.
    scope = "clause" if behind(_WIDENED, text, cue[0], 20) else rule.scope
    depth, listed = 0, start
    for stop in _STOP[scope].finditer(text, start, limit):
        depth += bool(stop["open"]) - bool(stop["close"])
        if depth > 0 or (depth == 0 and stop["close"]):
            continue
        if stop["comma"]:
            if stop.start() < listed or (listed := _list_end(text, scope, stop.end(), limit)):
                continue
        elif stop[0][0].isalpha() and _runs_on(text, start, stop):
            continue
        return _trimmed(text, start, stop.start())
    return _trimmed(text, start, limit)


def _runs_on(text: str, start: int, stop: re.Match[str]) -> bool:
    """Nothing is named yet in "not in adults", and "not treated with insulin" needs its last words."""
    governed = stop.lastgroup == "link" and behind(_GOVERNS, text, stop.start(), 30)
    return bool(governed or _UNNAMED.fullmatch(text, start, stop.start()))


def _list_end(text: str, scope: str, start: int, limit: int) -> int:
    """Where the "or" of "without asthma, COPD or eczema" stands; 0 if the comma opens no list."""
    stops = _STOP[scope].finditer(text, start, limit)
    end = next((s.start() for s in stops if s.lastgroup not in ("open", "close", "comma")), limit)
    last = _LAST_IN_A_LIST.search(text, start, end)
    return last.end() if last else 0


def _back(text: str, rule: Cue, cue: Span) -> Span:
    if rule.scope == "word":
        word = behind(_WORD_BEFORE, text, cue[0], 40)
        return _trimmed(text, word.start() if word else cue[0], cue[0])
    starts = [max(0, cue[0] - _FARTHEST)]
    for mark in _CLAUSE_START.finditer(text, starts[0], cue[0]):
        if mark[0] in "([":
            starts.append(mark.end())
        elif mark[0] in ")]":
            starts = starts[:-1] or starts
        else:
            starts[-1] = mark.end()
    return _trimmed(text, starts[-1], cue[0])


def _trimmed(text: str, start: int, end: int) -> Span:
    loose = _LOOSE_ENDS.search(text, max(start, end - 60), end)
    words = text[start : loose.start() if loose else end]
    return start + len(words) - len(words.lstrip(" ,:-")), start + len(words)
