"""Conditions and assertion status."""

import re
from collections.abc import Iterable

from picoline.criteria.records import AssertionStatus, TemporalConstraint
from picoline.criteria.rules.vocabulary import CUES
from picoline.language.cues import pattern
from picoline.language.negation import Scope
from picoline.language.source import Source

_SIDE_CLAUSE = pattern(rf"[(;]|\.\s|{CUES.words('side_clauses')}")
_HYPOTHETICAL = pattern(CUES.words("hypothetical"))
_HISTORICAL = pattern(CUES.words("historical"))
_CONDITION = pattern(rf"{CUES.words('conditions')}(?:[^,;:.()\[\]]|[.,](?=[0-9])|\([^()]{{0,80}}\)){{2,240}}")
_FALSE_CONDITION = pattern(CUES.words("false_conditions"))
_SUBGROUP = pattern(rf"(?:^|(?<=[.;] )){CUES.any('subgroups')}")
_CONSEQUENCE = pattern(
    r"\s(?:then|(?:they |he |she |(?:the )?(?:subject|patient|participant)s? )?(?:must|should))\b"
)
_ASIDE = re.compile(r"\([^()]{0,300}\)")
_SENTENCE_END = re.compile(r"(?<!\.[a-z])\.\s+(?=[A-Z])|\b(?:Note|NOTE):")
_DETAIL = pattern(r"(?<=.{24})\b(?:that|which|except)\b")
_BACKWARD = pattern(r"\b(?:prior to|before|last|preceding|of (?:screening|enrol\w+|randomi\w+))\b")


def find_conditions(source: Source) -> list[str]:
    text = _FALSE_CONDITION.sub(lambda match: "_" * len(match.group()), source.text)
    spans = [match.span() for match in _SUBGROUP.finditer(text)]
    for match in _CONDITION.finditer(text):
        consequence = _CONSEQUENCE.search(text, match.start(), match.end())
        spans.append((match.start(), consequence.start() if consequence else match.end()))
    return list(dict.fromkeys(source.quote(start, end) for start, end in sorted(spans)))


def assertion_status(
    text: str, negations: Iterable[Scope], conditions: list[str], *, looks_back: bool
) -> AssertionStatus:
    """Apart from conditions, only the first sentence decides: notes and asides qualify it."""
    if conditions:
        return "CONDITIONAL"
    main = _SENTENCE_END.split(_ASIDE.sub(lambda aside: " " * len(aside[0]), text), maxsplit=1)[0]
    if any(_denies_the_whole(main, negation) for negation in negations):
        return "ABSENT"
    # In "a disease that may require surgery" the possibility is a detail of the disease.
    subject = _DETAIL.split(" ".join(main.split()), maxsplit=1)[0]
    if _HYPOTHETICAL.search(subject):
        return "HYPOTHETICAL"
    return "HISTORICAL" if looks_back or _HISTORICAL.search(subject) else "PRESENT"


def _denies_the_whole(main: str, negation: Scope) -> bool:
    start, end = negation.cue
    said = main[start:end].strip().lower()
    if not said or (negation.form not in ("plain", "barred") and said != "lack of"):
        return False
    if said == "without":  # "Haemoglobin ≥ 10 g/dL without transfusion" is present.
        return start == 0 or main[:start].lower().endswith(("patients ", "subjects ", "participants "))
    side = _SIDE_CLAUSE.search(main, 12)
    return not side or start < side.start() or bool(re.search(r"\bmust not\b", main))


def looks_back(windows: Iterable[TemporalConstraint]) -> bool:
    return any(
        window.relation in ("within", "before") and _BACKWARD.search(window.quote) for window in windows
    )
