"""What the outcome says about which papers are on the population. Each rule returns its warnings."""

import re

from picoline.ports.vocabulary import Vocabulary
from picoline.strategies.facets import Reading, conditions, read_field

_DETECTING = re.compile(r"\b(?:diagnos|detect|identif|screening|accuracy|staging)", re.IGNORECASE)


def widen_population(people: Reading, outcome: str, vocabulary: Vocabulary) -> list[str]:
    """Never finds fewer papers than the population alone."""
    if not people.facets:
        return []
    # A study of a test names what it detects more surely than who was tested.
    if _DETECTING.search(outcome) and (
        target := conditions(read_field(outcome, vocabulary, about_people=True))
    ):
        people.facets = [[each for facet in people.facets for each in facet] + target]
        return [
            "The outcome names a condition to detect, so papers on it count as on the population. "
            "PIRD is the framework for such questions."
        ]
    if "pharmacokinetic" in outcome.lower():
        [volunteers] = read_field("healthy volunteers", vocabulary, about_people=True).facets
        people.facets = [facet + volunteers for facet in people.facets]
        return ["Healthy volunteers are searched too, since pharmacokinetics is often studied in them."]
    return []


def name_the_prevented(people: Reading, outcome: str, vocabulary: Vocabulary) -> list[str]:
    """In "vaccines for preventing typhoid" the people are well, and the outcome is what papers are about."""
    if people.facets or not (prevented := conditions(read_field(outcome, vocabulary, about_people=True))):
        return []
    people.facets = [prevented]
    return [
        "The question names no particular population, so the condition in its outcome is searched instead."
    ]
