"""What the outcome says about the other fields. Each rule gives a warning, so that it can be undone."""

import re

from picoline.ports.vocabulary import Vocabulary
from picoline.strategies.facets import Facet, Reading, conditions, read_field
from picoline.strategies.spelling import key
from picoline.strategies.thesaurus import entries, wider_entry
from picoline.strategies.units import Unit, is_substance

_DETECTING = re.compile(r"\b(?:diagnos|detect|identif|screening|accuracy|staging)", re.IGNORECASE)
_HARMS = re.compile(r"\b(?:adverse|safety|harms?\b|side.effect|toxicit|tolerab)", re.IGNORECASE)


def widen(people: Reading, intervention: Reading, outcome: str, vocabulary: Vocabulary) -> list[str]:
    """Only ever adds alternatives, so no paper is lost by it."""
    if not people.facets or not intervention.facets:
        return []
    is_chemical = any(is_substance(unit, vocabulary) for each in intervention.facets[0] for unit in each)
    target = conditions(read_field(outcome, vocabulary, about_people=True))
    if target and _DETECTING.search(outcome):
        return _for_a_test(people, intervention, target, is_marker=is_chemical)
    warnings = []
    if is_chemical and _HARMS.search(outcome):
        _allow(people, "drug harms")
        warnings.append(
            "Papers on the drug's harms count in any population, since the outcome asks about harms."
        )
    if "pharmacokinetic" in outcome.lower():
        _allow(people, "healthy volunteers")
        warnings.append(
            "Healthy volunteers are searched too, since pharmacokinetics is often studied in them."
        )
    return warnings


def name_the_prevented(people: Reading, outcome: str, vocabulary: Vocabulary) -> list[str]:
    """In "vaccines for preventing typhoid" the people are well, and the outcome is what papers are about."""
    if people.facets or not (prevented := conditions(read_field(outcome, vocabulary, about_people=True))):
        return []
    people.facets = [prevented]
    return ["The question names no particular population, so the condition in its outcome is searched."]


def _for_a_test(people: Reading, test: Reading, target: Facet, *, is_marker: bool) -> list[str]:
    """A study of a test names what it detects, or the wider syndrome, more surely than who was tested."""
    wider = (entry for each in target for unit in each if (entry := wider_entry(unit.text)))
    syndromes = [[Unit(entry.names[0], "condition", entry=entry)] for entry in wider]
    people.facets = [[each for facet in people.facets for each in facet] + target + syndromes]
    warnings = ["The outcome names a condition to detect, so papers on it count as on the population."]
    if is_marker:
        _allow(test, "diagnostic markers")
        warnings.append(
            "Words for diagnosis stand in for the test too: abstracts often omit laboratory markers."
        )
    return warnings


def _allow(reading: Reading, name: str) -> None:
    unit = Unit(name, "group", entry=entries()[key(name)])
    reading.facets = [[*facet, [unit]] for facet in reading.facets]
