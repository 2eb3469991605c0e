import json
import re
from collections import Counter
from typing import get_args

import pytest

from picoline.core.prompting import render
from picoline.criteria.flags import Flag
from picoline.criteria.model_step.checking import check
from picoline.criteria.model_step.claims import Claim
from picoline.criteria.records import Annotation, AssertionStatus, Item
from picoline.criteria.rules import RulesAnnotator, annotate_text
from tests.doubles.scripted_model import ScriptedModel, annotator, entry


def item(text):
    return Item(id="c1", text=text, criteria_type="inclusion")


def annotated(text, **fields):
    return annotator(ScriptedModel({"items": [entry(**fields)]})).annotate([item(text)])


def annotate(text, *limits, **fields):
    return annotated(text, numeric_thresholds=limits, **fields).criteria[0]


def limit(comparator, value, quote, **fields):
    return {"comparator": comparator, "value": value, "quote": quote, **fields}


def limits(criterion):
    return [(found.comparator, found.value) for found in criterion.numeric_thresholds]


def flags_of(text, said):
    return annotated(text, **said | {"id": "c1"}).criteria[0].flags


def checked_alone(text, **fields):
    """As if the rules had read nothing."""
    return check(Claim(**entry(**fields)), text, Annotation())


def test_the_prompt_has_three_examples_of_each_status_and_all_pass_the_checks():
    examples = re.findall(r"^Text: (.+)\nEntry: (.+)$", render("annotate.j2", again=False), re.MULTILINE)
    claims = [(json.loads(text), Claim.model_validate_json(said)) for text, said in examples]
    assert Counter(claim.assertion_status for _, claim in claims) == dict.fromkeys(
        get_args(AssertionStatus), 3
    )
    assert [flag for text, claim in claims for flag in check(claim, text, Annotation()).flags] == []
    assert all(claim.logic for _, claim in claims)
    flags = [flag for text, said in examples for flag in flags_of(json.loads(text), json.loads(said))]
    assert [flag for flag in flags if Flag.MODEL_CLAIM_REJECTED.among([flag])] == []


@pytest.mark.parametrize(
    ("text", "claim", "category"),
    [
        ("Age ≥ 18 years", limit(">=", 18, "≥ 18 years", variable="age", unit="years"), "demographics"),
        ("ALT ≤ 2,5 x ULN", limit("<=", 2.5, "≤ 2,5 x ULN", unit="x ULN"), "lab_values"),
        ("Platelets ≥ 90 × 10⁹/L", limit(">=", 90, "≥ 90 × 10⁹/L", unit="× 10⁹/L"), "lab_values"),
        ("Platelets ≥ 90 × 10⁹/L", limit(">=", 90, "≥ 90 × 10⁹/L", unit="×10^9/L"), "lab_values"),
    ],
)
def test_two_engines_that_agree_give_full_confidence(text, claim, category):
    criterion = annotate(text, claim, category=category)
    assert (criterion.flags, criterion.confidence) == ([], 1)
    assert criterion.numeric_thresholds == annotate_text(text).numeric_thresholds


def test_a_range_equals_its_two_ends():
    ends = limit(">=", 18, "18 to 65 years"), limit("<=", 65, "18 to 65 years")
    criterion = annotate("Age 18 to 65 years", *ends, category="demographics")
    assert (limits(criterion), criterion.flags) == ([("range", 18)], [])


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Hb ≥ 9 g/dL", limit(">=", 10, "≥ 10 g/dL")),
        ("Hb ≥ 9 g/dL and age 10", limit(">=", 10, "≥ 9 g/dL")),
        ("Hb ≥ 9 g/dL", limit(">=", 9, "")),
        ("Hb ≥ 9.5 g/dL", limit(">=", 9, "≥ 9")),
        ("Hb ≥ 19 g/dL", limit(">=", 9, "9 g/dL")),
        ("Hb ≥ 9 g/dL", limit("<=", 9, "≥ 9 g/dL")),
        ("Hb ≥ 9 g/dL", limit(">", 9, "≥ 9 g/dL")),
        ("Hb ≥ 9 g/dL", limit("<", 9, "9 g/dL")),
        ("Hb >= 9 g/dL", limit("==", 9, "= 9 g/dL")),
        ("Hb \ufffd 9 g/dL", limit(">=", 9, "9 g/dL")),
        ("Rash ≥ grade 2", limit("<", 2, "≥ grade 2")),
        ("18 ≤ BMI", limit("<=", 18, "18 ≤ BMI")),
        ("Hb > 9 and < 12", limit("<", 9, "> 9 and < 12")),
        ("Hb > 9 and < 12", limit("range", 9, "> 9 and < 12", upper_value=12)),
        ("Hb 9 to 12", limit("range", 9, "9 to 12", upper_value=14)),
        ("Hb 9 to 12", limit("range", 12, "9 to 12", upper_value=9)),
        ("Hb 9 to 12", limit("range", 9, "9 to 12")),
        ("Urea < 9 mg/dL", limit("<", 9, "< 9 mg/dL", unit="g/dL")),
    ],
)
def test_a_limit_that_the_text_does_not_bear_out_is_rejected(text, claim):
    result = checked_alone(text, numeric_thresholds=[claim])
    assert result.numeric_thresholds == []
    assert Flag.MODEL_CLAIM_REJECTED.among(result.flags)


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("18 ≤ BMI < 30", limit("range", 18, "18 ≤ BMI < 30", upper_value=30, upper_inclusive=False)),
        ("Rash ≥ grade 2", limit(">=", 2, "≥ grade 2")),
        ("Hb > or = 9g/dL", limit(">=", 9, "> or = 9g/dL", unit="g/dL")),
        ("Score = 1 to 2", limit("range", 1, "1 to 2", upper_value=2)),
        ("At most two relapses", limit("<=", 2, "At most two")),
    ],
)
def test_a_limit_that_the_text_bears_out_is_accepted(text, claim):
    result = checked_alone(text, numeric_thresholds=[claim])
    assert (len(result.numeric_thresholds), result.flags) == (1, [])


def test_invented_words_are_dropped_one_by_one():
    result = checked_alone(
        "If female, Hb ≥ 9 within 14 days",
        conditions=["if female", "male"],
        numeric_thresholds=[limit(">=", 9, "≥ 9", variable="ferritin")],
        temporal_constraints=[
            {"duration": "2 weeks", "relation": "within", "quote": "within 14 days"},
            {"duration": "4 days", "relation": "within", "quote": "4 days"},
            {
                "duration": "14 days",
                "relation": "within",
                "quote": "within 14 days",
                "reference_point": "dosing",
            },
        ],
    )
    assert result.conditions == ["If female"]
    assert [(found.value, found.variable) for found in result.numeric_thresholds] == [(9, None)]
    assert [(one.duration, one.reference_point) for one in result.temporal_constraints] == [("14 days", None)]
    assert len(result.flags) == 5


@pytest.mark.parametrize(
    ("claims", "said"),
    [([], "nothing"), ([limit("<", 18, "at least 18 years")], "< 18")],
    ids=["omitted", "flipped"],
)
def test_a_limit_that_the_rules_read_is_never_lost_or_flipped(claims, said):
    criterion = annotate("Age at least 18 years", *claims, category="demographics")
    assert limits(criterion) == [(">=", 18)]
    assert criterion.flags == [f"engines_disagree: limits: the rules read >= 18 years, the model {said}"]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Neutrophils ≥ 1,500/µL", limit(">=", 1.5, "≥ 1,500/µL")),
        ("Platelets ≥ 90 × 10⁹/L", limit(">=", 1e9, "≥ 90 × 10⁹/L")),
        ("ALT ≤ 3 × ULN", limit("<=", 1, "≤ 3 × ULN")),
        ("Hb ≥ 9 and urea < 9", limit("<", 9, "≥ 9")),
    ],
)
def test_a_misreading_of_a_printed_limit_adds_no_second_one(text, claim):
    criterion = annotate(text, claim)
    assert limits(criterion) == limits(annotate_text(text))
    assert criterion.confidence < 1


def test_a_time_window_is_neither_flipped_nor_turned_into_a_limit():
    window = {"duration": "6 months", "relation": "after", "quote": "within 6 months"}
    criterion = annotate("Stroke within 6 months", limit("<=", 6, "6 months"), temporal_constraints=[window])
    assert (limits(criterion), [one.relation for one in criterion.temporal_constraints]) == ([], ["within"])
    assert any("within 6 months, the model after 6 months" in flag for flag in criterion.flags)


def test_a_different_meaning_is_the_models_and_the_flag_gives_both():
    criterion = annotate("Keeps a diary", assertion_status="HYPOTHETICAL")
    assert criterion.assertion_status == "HYPOTHETICAL"
    assert criterion.flags == ["engines_disagree: assertion: the rules read PRESENT, the model HYPOTHETICAL"]


def test_a_number_is_unaccounted_for_only_until_a_checked_limit_covers_it():
    text = "Pulse capped somewhere near 95 and weight topping out near 120"
    pulse, weight = limit("<=", 95, "capped somewhere near 95"), limit("<=", 120, "topping out near 120")
    by_rules = RulesAnnotator().annotate([item(text)])
    assert by_rules.warnings
    assert annotated(text).warnings == by_rules.warnings

    partly = annotated(text, numeric_thresholds=[pulse])
    doubts = " ".join(flag for flag in partly.criteria[0].flags if Flag.UNACCOUNTED_NUMBER.among([flag]))
    assert ("95" in doubts, "120" in doubts, len(partly.warnings)) == (False, True, 1)

    wholly = annotated(text, numeric_thresholds=[pulse, weight])
    assert limits(wholly.criteria[0]) == [("<=", 95), ("<=", 120)]
    assert not Flag.UNACCOUNTED_NUMBER.among(wholly.criteria[0].flags)
    assert Flag.ENGINES_DISAGREE.among(wholly.criteria[0].flags)
    assert wholly.warnings == []
