"""Whatever the words, the grammar gives a reading that accounts for them."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from picoline.criteria.logic.tree import Interval, Meaning, leaves
from picoline.studied.comparison.table import compare
from picoline.studied.patient.check import check_patient
from picoline.studied.patient.records import Lab, Patient
from tests.doubles.trials import clinical_terms, trial

TOPICS = ["stroke", "asthma", "diabetes", "type 2 diabetes", "warfarin", "pregnancy", "obesity", "cancer"]
WORDS = TOPICS + re.split(
    r"\s*\|\s*",
    """anticoagulants | melanoma | eGFR | BMI | age | ≥ 30 | < 45 mL/min | 18 to 65 years | 140/90 mmHg
    | grade 2 | within 6 months | for at least a year | and | or | but | not | no | without | except | unless
    | if | with | who | that | such as | defined as | of | in | history of | active | planned | severe | renal
    | non- | other | must | must not | is | are eligible | are excluded | use of | women | patients | adults
    | the following | Cohort A: | Note: | at screening | negative | zorbing | , | ; | : | . | ( | ) | /""",
)
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join)
lines = st.builds("{} {}".format, st.sampled_from("+-"), sentences)
families = st.builds(
    lambda line, logic, parts: [f"{line}|{logic}" if parts else line, *(f"> {part}" for part in parts)],
    lines,
    st.sampled_from(["all", "any", "except", ""]),
    st.lists(sentences, max_size=2),
)
protocols = st.lists(families, min_size=1, max_size=2).map(
    lambda found: [line for each in found for line in each]
)
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@seeded
@given(protocols)
def test_every_leaf_stands_in_its_text_and_survives_json(protocol):
    for criterion in trial(*protocol).batch.criteria:
        meaning = criterion.meaning
        assert Meaning.model_validate_json(meaning.model_dump_json()) == meaning
        assert all(0 <= leaf.span[0] <= leaf.span[1] <= len(criterion.text) for leaf in leaves(meaning.logic))


@seeded
@given(protocols)
def test_the_comparison_never_contradicts_the_patient_check(protocol):
    read, clinical = trial(*protocol), clinical_terms()
    cells = {row.topic: row.cells[0] for row in compare([read], [*TOPICS, "eGFR"], clinical).rows}

    def is_ruled_out(**facts):
        return check_patient(Patient(**facts), [read], clinical).trials[0].outcome == "ineligible"

    for topic in TOPICS:
        verdict = cells[topic].verdict
        if verdict == "excluded":
            assert is_ruled_out(conditions=[topic]), topic
        elif verdict in ("allowed", "not_stated") and not cells[topic].doubt:
            assert not is_ruled_out(conditions=[topic]), topic
        if verdict != "required":
            assert verdict == "excluded" or not is_ruled_out(without=[topic]), topic
    span = cells["eGFR"].range
    for value in (10, 30, 44, 45, 60) if span and span.unit != "years" else ():
        parts = span.parts or [span]
        inside = any(value in Interval(**part.model_dump(exclude={"parts", "conditional"})) for part in parts)
        assert is_ruled_out(labs=[Lab(name="eGFR", value=value, unit=span.unit)]) != inside
