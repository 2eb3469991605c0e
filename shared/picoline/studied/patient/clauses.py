"""Cuts a criterion into clauses, each with at most one limit, and keeps every word that is left over."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from picoline.criteria.records import NumericThreshold
from picoline.language.measures import Measure, measures_of, without_names
from picoline.studied.patient import known_words
from picoline.studied.patient.records import Sex
from picoline.studied.patient.values import same_limit

# A limit's quote is replaced by one private-use character, which numbers it.
_FIRST_MARK = 0xF0000
_MARK = re.compile("[\U000f0000-\U000f0fff]")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_JOINT = re.compile(r"((?:[,;] *)?\b(?:and/or|and|or|but|with)\b|[,;])(?![^()]*\))", re.IGNORECASE)
_SHORT_FORM = re.compile(r"[A-Za-z]?[A-Z][A-Za-z]?[A-Z\d][A-Za-z\d]{0,4}")


@dataclass
class Clause:
    joint: str
    """To the clause before: "and", "or", "with", "but" or a comma."""
    text: str
    limits: list[list[NumericThreshold]] = field(default_factory=list)
    """Each in all the units it is written in."""
    measures: list[Measure] = field(default_factory=list)
    measures_joint: str = ""
    sexes: set[Sex] = field(default_factory=set)

    @property
    def leftover(self) -> list[str]:
        return known_words.strange_words(without_names(self.text))


def marked(text: str, limits: Sequence[NumericThreshold]) -> str | None:
    """The text with a mark for each limit. None when they cannot be placed, as after a reviewer's edit."""
    if _MARK.search(text):
        return None
    done = ""
    for number, limit in enumerate(limits):
        before, quote, text = text.partition(limit.quote) if limit.quote else ("", "", "")
        if not quote:
            return None
        done += f"{before} {chr(_FIRST_MARK + number)} "
    return " ".join((done + text).split())


def has_limit(text: str) -> bool:
    return bool(_MARK.search(text))


def clauses_of(
    text: str, limits: Sequence[NumericThreshold], abbreviations: Mapping[str, str]
) -> list[Clause]:
    text = known_words.RESTATED_UNIT.sub(" ", known_words.TWO_TYPES.sub(r"type \1 \3 or type \2 \3", text))
    text = _BRACKETS.sub(_bracketed, known_words.TREATED.sub(" ", known_words.ASIDE.sub(" ", text)))
    pieces = ["", *_JOINT.split(text)]
    clauses: list[Clause] = []
    for joint, piece in zip(pieces[::2], pieces[1::2], strict=True):
        word = joint.lower().strip(",; ").replace("and/or", "or") or ","
        clause = _clause(word, piece, limits, abbreviations, clauses[-1] if clauses else None)
        if clause.limits or clause.sexes or known_words.strange_words(clause.text):
            if clause.limits and clauses and _only_names(clauses[-1]):
                first = clauses.pop()
                clause.measures = [*dict.fromkeys([*first.measures, *clause.measures])]
                clause.joint, clause.measures_joint = first.joint, word
            clauses.append(clause)
    return clauses


def _bracketed(match: re.Match[str]) -> str:
    """Nothing for the short form of the words before it."""
    inside = match[1].strip()
    initials = {word[0] for word in known_words.words_in(match.string[: match.start()])[-6:]}
    is_short_form = (
        _SHORT_FORM.fullmatch(inside) and {c for c in inside.lower()[:2] if c.isalpha()} <= initials
    )
    return " " if is_short_form or not inside else f"({inside})"


def _only_names(clause: Clause) -> bool:
    return bool(clause.measures) and not (clause.limits or clause.leftover or clause.sexes)


def _clause(
    joint: str,
    piece: str,
    limits: Sequence[NumericThreshold],
    abbreviations: Mapping[str, str],
    previous: Clause | None,
) -> Clause:
    own = [limits[ord(mark) - _FIRST_MARK] for mark in _MARK.findall(piece)]
    clause = Clause(joint, _MARK.sub(" ", known_words.SEX.sub(" ", piece)))
    clause.sexes = {"female" if found["female"] else "male" for found in known_words.SEX.finditer(piece)}
    clause.measures = measures_of(clause.text, abbreviations)
    if own and not known_words.strange_words(clause.text):
        if own[0].variable == "Age":
            clause.measures = measures_of("age")
        elif previous and previous.limits and not previous.leftover:
            clause.measures, clause.measures_joint = previous.measures, previous.measures_joint
    for limit in own:
        if clause.limits and clause.measures and same_limit(clause.limits[-1][0], limit, clause.measures[0]):
            clause.limits[-1].append(limit)
        else:
            clause.limits.append([limit])
    return clause
