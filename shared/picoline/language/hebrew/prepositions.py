"""Chooses English prepositions from their neighbours, and ties "לא" and "יותר" to their adjectives."""

from dataclasses import replace
from itertools import pairwise

from picoline.language.hebrew.lexicon import NOUNS, TERMS, Unit

_SUFFERERS = "patients with"
_BEFORE_A_VERB = TERMS | {"adjective", "foreign", "unknown"}
_AWAITING = {"between": "and", "change": "to"}
"""What the next "ל" becomes after these words."""


def choose_prepositions(units: list[Unit]) -> None:
    _tell_cause_from_factors(units)
    before, awaited = None, None
    for unit, after in pairwise(units):
        if before and unit.key:
            _govern(before, unit)
            _choose(before, unit, after)
        if awaited and unit.key == "ל-" and unit.english == "for":
            unit.english = awaited
        if unit.english == "girls" and after.role == "number":
            unit.english, unit.role = "aged", "word"
        if unit.english in (awaited, ".", "?", "\n"):
            awaited = None
        elif unit.role == "word" and unit.english:
            awaited = _AWAITING.get(unit.english.split()[-1], awaited)
        # A noun keeps its preposition across its adjectives: "שימוש ממושך ב".
        if not (unit.role == "adjective" or (unit.role == "predicate" and unit.definite)):
            before = unit


def _govern(unit: Unit, prefix: Unit) -> None:
    """An entry such as "בהשוואה ל-" takes in the next word's prefix."""
    if unit.node and (joined := unit.node.next.get(prefix.key)) and joined.english is not None:
        if unit.role in NOUNS and joined.role in NOUNS:
            prefix.english = joined.english.split()[-1]
        elif unit.english == unit.node.english:
            unit.english, unit.role, prefix.english = joined.english, joined.role, ""
        else:  # Graded, as in "קשור יותר ל".
            prefix.english = joined.english.removeprefix(unit.node.english or "").strip()


def _tell_cause_from_factors(units: list[Unit]) -> None:
    """ "גורמים ל" is a verb after its subject, and otherwise "causes of"."""
    for before, unit, after in zip([None, *units], units, units[1:], strict=False):
        if unit.english == "factors" and after.key == "ל-":
            if before and (before.role in _BEFORE_A_VERB or before.english == "not") and not unit.definite:
                unit.english, unit.role, after.english = "cause", "verb", ""
                unit.node = None
            else:
                unit.english = "causes"


def _choose(before: Unit, unit: Unit, after: Unit) -> None:
    if unit.key == "ב-" and before.english == "treatment":
        if after.role in ("drug", "procedure"):
            unit.english = "with"
        elif after.role == "condition":
            unit.english = "of"
    elif unit.key == "ב-" and before.english in ("patients", _SUFFERERS):
        if after.role == "condition" and after.english != "pregnancy":
            before.english, before.role, unit.english = _SUFFERERS, "sufferers", ""
        elif after.role == "drug":
            unit.english = "treated with"
    elif unit.key == "ל-" and before.english in ("help", "to help"):
        unit.english = "" if after.role in ("group", "sufferers") else "with"
    elif (
        unit.key == "ל-" and before.english in ("to give", "giving") and after.role in ("group", "sufferers")
    ):
        unit.english = "to"


def join_modifiers(units: list[Unit]) -> list[Unit]:
    """ "לא" and "יותר" must travel with their adjective when it moves."""
    joined: list[Unit] = []
    for unit in units:
        last = joined[-1] if joined else None
        if last and last.english == "not" and unit.role == "adjective":
            joined[-1] = replace(unit, start=last.start, english=f"non-{unit.english}")
        elif last and last.role in ("adjective", "predicate") and unit.role == "degree":
            joined[-1] = replace(last, end=unit.end, english=_graded(last.english, unit.english))
        elif last and last.role == "degree" and unit.role == "predicate":
            joined[-1] = replace(unit, start=last.start, english=_graded(unit.english, last.english))
        else:
            joined.append(unit)
    for graded, unit in pairwise(joined):
        if unit.key == "מ-" and unit.english and _is_comparative(graded.english or ""):
            unit.english = "than"
    return joined


_GRADES = {
    "more good": "better", "most good": "best", "more high": "higher", "more low": "lower",
    "more safe": "safer", "most safe": "safest", "most new": "newest", "most recent": "most recent",
}  # fmt: skip


def _graded(adjective: str | None, degree: str | None) -> str:
    return _GRADES.get(f"{degree} {adjective}", f"{degree} {adjective}")


def _is_comparative(english: str) -> bool:
    return english.partition(" ")[0] in ("more", "less", "better", "higher", "lower", "safer")
