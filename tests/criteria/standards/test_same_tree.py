"""A system that follows the FHIR export admits the people whom the patient check admits."""

import random

from picoline.criteria.logic.tree import (
    Allowed,
    Cohort,
    Fact,
    If,
    Meaning,
    SubItem,
    Unread,
    all_of,
    any_of,
    negated,
)
from picoline.criteria.standards import to_fhir
from picoline.studied.evaluator.circuit import Evaluation, Truth
from picoline.studied.evaluator.rules import Rules
from picoline.studied.records import Trial
from picoline.wiring import App
from tests.doubles.batches import small_batch

CODES = {"gout": "D006073", "asthma": "D001249", "epilepsy": "D004827"}
FACTS = [Fact(span=(0, 1), name=name, concept=code) for name, code in CODES.items()]
COHORTS = [Cohort(span=(0, 1), name=name) for name in "AB"]


def random_logic(rng, leaves, depth):
    def part():
        return random_logic(rng, leaves, depth - 1)

    if not depth:
        return rng.choice(leaves)
    return rng.choice(
        [
            lambda: all_of([part(), part()]),
            lambda: any_of([part(), part()]),
            lambda: all_of([part(), Allowed(part=FACTS[0])]),
            lambda: negated(part()),
            lambda: If(who=rng.choice(FACTS + COHORTS), then=part()),
            part,
        ]
    )()


def random_batch(rng):
    leaves = [*FACTS, Unread(span=(0, 1), words="fit")]
    kind = rng.choice(["inclusion", "exclusion"])
    logics = {
        "top": (None, random_logic(rng, [*leaves, SubItem(criterion_id="sub")], 3)),
        "sub": ("top", random_logic(rng, leaves, 2)),
    }
    common = {"text": "Words", "criteria_type": kind, "confidence": 1}
    return small_batch(
        criteria=[
            {"id": key, "parent_id": parent, "meaning": Meaning(logic=logic), **common}
            for key, (parent, logic) in logics.items()
        ]
    )


def holds(part, had, cohort):
    """1, 0, or a half for unknown."""
    value = 0.5
    if combination := part.get("definitionByCombination"):
        values = [holds(each, had, cohort) for each in combination["characteristic"]]
        value = min(values) if combination["code"] == "all-of" else max(values)
    elif concept := part.get("definitionCodeableConcept"):
        value = concept["coding"][0]["code"] in had
    elif typed := part.get("definitionByTypeAndValue"):
        value = typed["valueCodeableConcept"]["text"] == cohort
    return 1 - value if part.get("exclude") else value


def test_random_logic_gives_the_same_answer_in_every_cohort():
    rng, clinical = random.Random(7), App().clinical
    for _ in range(400):
        batch = random_batch(rng)
        [characteristic] = to_fhir(batch)["characteristic"]
        for cohort in Rules(Trial("trial", batch), clinical).cohorts:
            for had in (rng.sample([*CODES.values()], count) for count in range(4)):
                assert holds(characteristic, had, cohort.name) == passes(cohort.circuit, had), batch.criteria


def passes(circuit, had):
    def ask(test):
        if isinstance(test.leaf, Unread):
            return Truth()
        return Truth(yes=1) if (test.leaf.concept in had) == test.wanted else Truth(no=1)

    truth = Evaluation(ask, 1).passing(circuit)
    return 1 if truth.yes else 0 if truth.no else 0.5
