"""Negation, conditions and assertion status."""

import re
from collections.abc import Iterable

from picoline.criteria.records import AssertionStatus, TemporalConstraint
from picoline.criteria.rules.cues import Span, either, pattern, table, words
from picoline.criteria.rules.source import Source

_NEGATION = pattern(words("assertion", "negations"))
_FALSE_NEGATION = pattern(words("assertion", "false_negations"))
_ABSENCE = pattern(words("assertion", "absence"))
_SIDE_CLAUSE = pattern(rf"[(;]|\.\s|{words('assertion', 'side_clauses')}")
_HYPOTHETICAL = pattern(words("assertion", "hypothetical"))
_HISTORICAL = pattern(words("assertion", "historical"))
_CONDITION = pattern(
    rf"{words('assertion', 'conditions')}(?:[^,;:.()\[\]]|[.,](?=[0-9])|\([^()]{{0,80}}\)){{2,240}}"
)
_FALSE_CONDITION = pattern(words("assertion", "false_conditions"))
_SUBGROUP = pattern(rf"(?:^|(?<=[.;] )){either(table('assertion')['subgroups'])}")
_CONSEQUENCE = pattern(
    r"\s(?:then|(?:they |he |she |(?:the )?(?:subject|patient|participant)s? )?(?:must|should))\b"
)
_ASIDE = re.compile(r"\([^()]{0,300}\)")
_SENTENCE_END = re.compile(r"(?<!\.[a-z])\.\s+(?=[A-Z])|\b(?:Note|NOTE):")
_DETAIL = pattern(r"(?<=.{24})\b(?:that|which|except)\b")
_BACKWARD = pattern(r"\b(?:prior to|before|last|preceding|of (?:screening|enrol\w+|randomi\w+))\b")


def without_false_negations(text: str, quantities: Iterable[Span]) -> str:
    """The text with "no more than", "with or without" and the like blanked out."""
    letters = list(text)
    for start, end in [*quantities, *(match.span() for match in _FALSE_NEGATION.finditer(text))]:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def is_negated(blanked: str) -> bool:
    return bool(_NEGATION.search(blanked))


def find_conditions(source: Source) -> list[str]:
    text = _FALSE_CONDITION.sub(lambda match: "_" * len(match.group()), source.text)
    spans = [match.span() for match in _SUBGROUP.finditer(text)]
    for match in _CONDITION.finditer(text):
        consequence = _CONSEQUENCE.search(text, match.start(), match.end())
        spans.append((match.start(), consequence.start() if consequence else match.end()))
    return list(dict.fromkeys(source.quote(start, end) for start, end in sorted(spans)))


def assertion_status(blanked: str, conditions: list[str], *, looks_back: bool) -> AssertionStatus:
    """Apart from conditions, only the first sentence decides: notes and asides qualify it."""
    if conditions:
        return "CONDITIONAL"
    main = _SENTENCE_END.split(_ASIDE.sub(" ", blanked), maxsplit=1)[0]
    side = _SIDE_CLAUSE.search(main, 12)
    denial = _ABSENCE.search(main)
    if denial and (not side or denial.start() < side.start() or re.search(r"\bmust not\b", main)):
        return "ABSENT"
    # In "a disease that may require surgery" the possibility is a detail of the disease.
    subject = _DETAIL.split(main, maxsplit=1)[0]
    if _HYPOTHETICAL.search(subject):
        return "HYPOTHETICAL"
    return "HISTORICAL" if looks_back or _HISTORICAL.search(subject) else "PRESENT"


def looks_back(windows: Iterable[TemporalConstraint]) -> bool:
    return any(
        window.relation in ("within", "before") and _BACKWARD.search(window.quote) for window in windows
    )
