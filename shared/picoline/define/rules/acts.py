"""Tells what a clause asks for, and which field a name means."""

import re
from dataclasses import dataclass
from functools import cache
from typing import get_args

from picoline.core.frameworks import Framework, FrameworkField, all_frameworks
from picoline.define.guidance.fields import FieldWords
from picoline.language.cues import Cues, tables
from picoline.language.folding import fold_in_place
from picoline.language.rendering import Language

_ROLES = tables(__file__, "roles.toml")
_BEFORE_A_NAME = r"(?:the |an? |my |our |a?\s?pole |את )?(?:השדה )?ו?ה?"
_CLAUSE_BREAK = re.compile(r"[.;,?!] (?:and |a )?| (?:and|a) | ו(?=\w)")
_MOST_CLAUSES = 12


@dataclass(frozen=True)
class Act:
    kind: str
    """One of the acts in cues.toml, or "statement"."""
    text: str
    field: str = ""
    new: str = ""
    old: str = ""


def acts_in(text: str) -> list[Act]:
    """A new clause starts only where a field is named, so "signs and symptoms" stays whole."""
    text = " ".join(text.split())
    acts, start = [], 0
    for gap in list(_CLAUSE_BREAK.finditer(fold_in_place(text)))[:_MOST_CLAUSES]:
        if gap.start() > start and _act(text[gap.end() :]).field:
            first = _act(text[start : gap.start() + gap[0].startswith("?")])
            acts += [] if first.kind == "skip" else [first]  # "No, the outcome is…" skips nothing
            start = gap.end()
    return [*acts, _act(text[start:])]


def is_skip(text: str) -> bool:
    return _act(text).kind == "skip"


def begins_a_question(english: str) -> bool:
    return CUES("asking").match(english) is not None


def key_for(role: str | None, framework: Framework) -> str | None:
    wanted = (role, *_ROLES["next_best"].get(role or "", ()))
    return next((field.key for each in wanted for field in framework.fields if field.role == each), None)


def could_answer(kind: str | None, asked_role: str) -> bool:
    return kind not in _ROLES["no_answer"].get(asked_role, ())


def key_named(name: str, framework: Framework) -> str | None:
    folded = fold_in_place(name)
    for field in framework.fields:
        if folded == field.key.lower() or folded in _labels(field):
            return field.key
    roles = [role for role, names in CUES.each("names").items() if re.fullmatch(names, folded)]
    roles += [field.role for field in _every_field() if folded in _labels(field)]
    return next(filter(None, (key_for(role, framework) for role in roles)), None)


@cache
def any_name() -> str:
    """A pattern for the name or key of a field of any framework."""
    literal = {name for field in _every_field() for name in (field.key.lower(), *_labels(field))}
    longest_first = sorted(literal, key=lambda name: (-len(name), name))
    return "|".join([*map(re.escape, longest_first), *CUES.each("names").values()])


CUES = Cues(
    __file__,
    field=lambda: rf"{_BEFORE_A_NAME}(?P<field>{any_name()})(?: field)?",
    new=lambda: r"(?P<new>.{1,400}?)",
    old=lambda: r"(?P<old>.{1,100}?)",
)


def _act(clause: str) -> Act:
    clause = clause.strip()
    while lead := CUES("lead_in").match(fold_in_place(clause[:20])):
        clause = clause[lead.end() :]
    folded = re.sub(r",? (?:please|prosim|בבקשה)$", "", fold_in_place(clause).rstrip(".!?, "))
    for kind, pattern in _patterns():
        if match := pattern.fullmatch(folded):
            parts = {name: clause[slice(*match.span(name))] for name in match.groupdict()}
            return Act(kind, clause, **parts)
    return Act("statement", clause)


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """Word by word, since each names its own groups."""
    return [
        (rule.kind.removeprefix("acts."), re.compile(CUES.expand(word)))
        for rule in CUES.of("acts")
        for word in rule.words
    ]


@cache
def _labels(field: FrameworkField) -> frozenset[str]:
    return frozenset(fold_in_place(FieldWords(language).label(field)) for language in get_args(Language))


def _every_field() -> list[FrameworkField]:
    return [field for framework in all_frameworks().values() for field in framework.fields]
