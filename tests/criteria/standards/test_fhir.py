import json

import pytest
from fhir.resources.evidencevariable import EvidenceVariable

import picoline
from picoline.criteria.records import RegistryLimits
from picoline.criteria.standards import to_fhir, to_standard
from tests.doubles.batches import small_batch


def exported(kind, text, *sub_items):
    lines = [
        f"{kind} criteria:",
        f"1. {text}",
        *(f"   {a}. {t}" for a, t in zip("abc", sub_items, strict=False)),
    ]
    document = to_standard(picoline.extract_criteria("\n".join(lines).encode()), "fhir")
    EvidenceVariable.model_validate_json(document)
    [characteristic] = json.loads(document)["characteristic"]
    return characteristic


def logic(characteristic):
    combination = characteristic["definitionByCombination"]
    return combination["code"], [part.get("exclude", False) for part in combination["characteristic"]]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("Inclusion", "Age ≥ 21 years", (">=", 21, "a")),
        ("Exclusion", "eGFR < 35 mL/min/1.73 m2", ("<", 35, "mL/min/{1.73_m2}")),
        ("Inclusion", "Platelets must be at least 1.5 × 10⁹/L.", (">=", 1.5, "10*9/L")),
    ],
)
def test_a_bare_limit_is_a_quantity_as_written(kind, text, value):
    characteristic = exported(kind, text)
    quantity = characteristic["definitionByTypeAndValue"]["valueQuantity"]
    assert (quantity["comparator"], quantity["value"], quantity["code"]) == value
    assert characteristic["exclude"] is (kind == "Exclusion")


def test_a_closed_range_is_a_range():
    found = exported("Inclusion", "Aged 21 to 64 years")["definitionByTypeAndValue"]["valueRange"]
    assert (found["low"]["value"], found["high"]["value"]) == (21, 64)


@pytest.mark.parametrize(
    "text",
    [
        "Must not have an eGFR < 35 mL/min",
        "Hemoglobin < 8 g/dL or a transfusion",
        "Hemoglobin ≥ 8 g/dL in women",
        "Hemoglobin ≥ 8 g/dL within 5 days",
        "Bilirubin ≤ 4 × ULN",
        "Age 21 to <64 years",
    ],
)
def test_a_limit_that_is_not_the_whole_criterion_stays_as_wording(text):
    characteristic = exported("Inclusion", text)
    assert characteristic["description"] == text
    assert "definitionByTypeAndValue" not in characteristic


@pytest.mark.parametrize(
    ("stem", "typed"), [("All of the following:", True), ("For smokers, all of:", False)]
)
def test_a_limit_for_a_subgroup_is_not_given_as_a_limit_for_all(stem, typed):
    parent = exported("Inclusion", stem, "Weight > 52 kg", "Gout")
    assert ("definitionByTypeAndValue" in parent["definitionByCombination"]["characteristic"][0]) is typed


@pytest.mark.parametrize(
    ("kind", "stem", "expected"),
    [
        ("Inclusion", "One of the following:", ("any-of", [False, False])),
        ("Inclusion", "All of the following:", ("all-of", [False, False])),
        ("Exclusion", "Any of the following:", ("any-of", [False, False])),
        ("Exclusion", "Any joint disease, except:", ("all-of", [False, True, True])),
        ("Inclusion", "No joint disease, except:", ("any-of", [False, False, False])),
    ],
)
def test_sub_items_are_negated_only_as_exceptions_to_an_exclusion(kind, stem, expected):
    characteristic = exported(kind, stem, "Gout", "Bursitis")
    assert logic(characteristic) == expected
    assert characteristic["exclude"] is (kind == "Exclusion")


@pytest.mark.parametrize(
    ("kind", "stem", "second"),
    [
        ("Inclusion", "Must not have any of the following:", "Bursitis"),
        ("Inclusion", "Two of the following:", "Bursitis"),
        ("Inclusion", "Recovered from joint disease, except:", "Bursitis"),
        ("Exclusion", "Arthritis. Patients are eligible if all of the following hold:", "Bursitis"),
        ("Exclusion", "Joint disease:", "Bursitis is allowed"),
    ],
)
def test_sub_items_that_a_combination_could_flip_stay_in_the_wording(kind, stem, second):
    characteristic = exported(kind, stem, "Gout", second)
    assert "definitionByCombination" not in characteristic
    assert characteristic["description"] == f"{stem}\n\n- (a) Gout\n- (b) {second}"


def test_an_exclusion_worded_as_a_rule_is_pointed_out():
    assert "Do not simply negate" in str(exported("Exclusion", "Patients must not have gout")["note"])
    assert "Do not simply negate" not in str(exported("Exclusion", "Gout")["note"])


def test_markdown_cannot_swallow_a_sign():
    batch = small_batch()
    batch.criteria[-1].text = "> 2*3 flares, <ULN, [x](y), < 4"
    assert to_fhir(batch)["characteristic"][-1]["description"] == r"\> 2\*3 flares, \<ULN, \[x\](y), < 4"


def test_the_registry_fields_status_and_warnings_are_kept():
    limits = RegistryLimits(minimum_age="1 Month", maximum_age="9 Years", sex="FEMALE")
    resource = to_fhir(small_batch(registry_limits=limits, status="approved"))
    *ages, sex = resource["characteristic"][2:]
    quantities = [age["definitionByTypeAndValue"]["valueQuantity"] for age in ages]
    assert [(q["comparator"], q["value"], q["code"]) for q in quantities] == [(">=", 1, "mo"), ("<=", 9, "a")]
    assert sex["description"] == "Registry field, sex: FEMALE"
    assert (resource["status"], to_fhir(small_batch())["status"]) == ("active", "draft")
    assert {"text": "Warning: Exclusion 1 is missing."} in resource["note"]
