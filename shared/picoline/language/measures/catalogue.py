"""Which measure a limit is about."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from picoline.language.cues import Cues

CUES = Cues(__file__)
Organ = Literal["kidney", "liver", "marrow", "heart", "lung"]
_WORD = re.compile(r"\b(?:k|na)\+|[^\W_]+", re.IGNORECASE)
_LONGEST_NAME = 8
MEASURING_WORDS = (
    "count level score serum plasma blood absolute estimated left ventricular "
    "class performance status interval"
)
"""Beside a measure's name, they make it no other thing."""
_NO_MEASURE = re.compile(
    r"\bEGFR[- ](?i:mutat|positiv|express|amplif)|(?i:(?<![\d-])(?<!\d )\b(?:item|question) #?\d)"
)
"""The gene, and one question of a scale."""
_CORRECTED_FOR = re.compile(r"\b(?:corrected|adjusted) (?:for|to|by) (?:the |serum )?$", re.IGNORECASE)
_CORRECTS = re.compile(r"[ -](?:corrected|adjusted) (?!for\b|to\b|by\b|and\b|or\b)[a-z]", re.IGNORECASE)


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str | None = None
    """The usual one. A score has none."""
    organ: Organ | None = None
    molar_mass: float | None = None
    charge: int | None = None
    in_urine: bool = False
    one_unit: bool = False
    """It is given in the same unit everywhere, so a number may go without."""
    below_zero: bool = False
    same_units: tuple[str, ...] = ()
    """Written for the usual one, as "K" is for a blood count."""


@dataclass(frozen=True)
class _Catalogue:
    by_name: dict[str, tuple[Measure, ...]]
    on_a_chart: dict[str, Measure]
    other_things: frozenset[str]
    of_urine: frozenset[str]


def measure_of(variable: str | None, abbreviations: Mapping[str, str] | None = None) -> Measure | None:
    """The one measure named. None when there is none, or several."""
    found = measures_of(variable, abbreviations)
    return found[0] if len(found) == 1 else None


def charted(name: str) -> Measure | None:
    """The measure that the whole of a name stands for beside a patient's value, where "HR" is no ratio."""
    words = " ".join(_WORD.findall(name.lower()))
    return _catalogue().on_a_chart.get(words) or (
        None if _WORD.search(without_names(name)) else measure_of(name)
    )


def measures_of(variable: str | None, abbreviations: Mapping[str, str] | None = None) -> list[Measure]:
    """Every measure named, in order. A protocol's own meaning of an abbreviation wins."""
    if not variable or _NO_MEASURE.search(variable):
        return []
    defined = abbreviations or {}
    spelt_out = _WORD.sub(lambda word: _meaning(word[0], defined), variable)
    found = dict.fromkeys(
        measure
        for start, end, named in _names(spelt_out)
        if not _only_corrects(spelt_out, start, end)
        for measure in named
    )
    rest = set(_WORD.findall(without_names(spelt_out).lower()))
    if rest & _catalogue().other_things:
        return []
    return [measure for measure in found if measure.in_urine or not rest & _catalogue().of_urine]


def without_names(text: str) -> str:
    """The text with every measure's name blanked, at the same length."""
    letters = list(text)
    for start, end, _ in _names(text):
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def without_measuring(text: str) -> str:
    """The same, with the words that go with such a name blanked too."""
    words = rf"(?i)(?<!\w)(?:(?:{MEASURING_WORDS.replace(' ', '|')})s?|{CUES.any('measured')})(?!\w)"
    return re.sub(words, lambda word: " " * len(word[0]), without_names(text))


def _only_corrects(text: str, start: int, end: int) -> bool:
    """As heart rate does in "QT corrected for heart rate", and albumin in "albumin-adjusted calcium"."""
    if _CORRECTED_FOR.search(text, max(0, start - 25), start):
        return True
    return bool(_CORRECTS.match(text, end)) and any(_names(text[end : end + 40]))


def _meaning(word: str, abbreviations: Mapping[str, str]) -> str:
    """A long form that is unknown here, but spelt much like a known name, leaves the short form standing."""
    long_form = abbreviations.get(word)
    if not long_form:
        return word
    if any(_names(long_form)):
        return long_form
    known = _catalogue().by_name.get(word.lower())
    own_words = {w for name, named in _catalogue().by_name.items() if named == known for w in name.split()}
    return word if own_words & set(_WORD.findall(long_form.lower())) else long_form


def _names(text: str) -> Iterator[tuple[int, int, tuple[Measure, ...]]]:
    """The longest names, left to right."""
    words = list(_WORD.finditer(text))
    lowered = [word[0].lower() for word in words]
    at = 0
    while at < len(words):
        for end in range(min(at + _LONGEST_NAME, len(words)), at, -1):
            if named := _catalogue().by_name.get(" ".join(lowered[at:end])):
                yield words[at].start(), words[end - 1].end(), named
                at = end
                break
        else:
            at += 1


@cache
def _catalogue() -> _Catalogue:
    data = tomllib.loads(Path(__file__).with_name("measures.toml").read_text(encoding="utf-8"))
    by_name: dict[str, tuple[Measure, ...]] = {}
    for name, entry in data["measures"].items():
        names = [" ".join(_WORD.findall(name.lower())), *entry.pop("names")]
        same_units = tuple(entry.pop("same_units", ()))
        by_name |= dict.fromkeys(names, (Measure(name, same_units=same_units, **entry),))
    by_name |= dict.fromkeys(data["transaminases"], by_name["alt"] + by_name["ast"])
    measures = {named[0].name: named[0] for named in by_name.values()}
    on_a_chart = {short: measures[name] for name, row in data["on_a_chart"].items() for short in row}
    return _Catalogue(by_name, on_a_chart, frozenset(data["other_things"]), frozenset(data["of_urine"]))
