import json

import pytest
from fhir.resources.evidencevariable import EvidenceVariable

import picoline
from picoline.criteria.logic.tree import FEMALE, Fact, Meaning
from picoline.criteria.records import RegistryLimits
from picoline.criteria.standards import to_fhir, to_standard
from tests.doubles.batches import small_batch

GOUT, BURSITIS = "D006073", "D002062"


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


def sketch(part):
    """Its definition on one line, with ? for what has none."""
    said = "?"
    if combination := part.get("definitionByCombination"):
        said = f"{combination['code'][:3]}({', '.join(map(sketch, combination['characteristic']))})"
    elif concept := part.get("definitionCodeableConcept"):
        said = concept["coding"][0]["code"]
    elif typed := part.get("definitionByTypeAndValue"):
        said = "{type[text]}{valueQuantity[comparator]}{valueQuantity[value]}".format(**typed)
    return f"not {said}" if part.get("exclude") else said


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
    ("kind", "text", "expected"),
    [
        ("Inclusion", "Must not have an eGFR < 35 mL/min", "all(not eGFR<35)"),
        ("Inclusion", "eGFR ≥ 30", "eGFR>=30"),
        ("Inclusion", "Age 21 to <64 years", "all(Age>=21, Age<64)"),
        ("Inclusion", "Hemoglobin ≥ 8 g/dL in women", f"any(not {FEMALE}, Haemoglobin>=8)"),
        ("Exclusion", "Hemoglobin < 8 g/dL in women", f"all({FEMALE}, Haemoglobin<8)"),
        ("Inclusion", "Bilirubin ≤ 4 × ULN", "?"),
        ("Inclusion", "Hemoglobin ≥ 8", "?"),
        ("Exclusion", "Patients must not have gout", GOUT),
        ("Exclusion", "Severe gout", f"all({GOUT}, ?)"),
        ("Exclusion", "Gout or zebrapox", f"any({GOUT}, ?)"),
        ("Exclusion", "Arthritis except gout", f"all(D001168, any(not {GOUT}, ?))"),
        ("Inclusion", "Gout, with or without bursitis", GOUT),
    ],
)
def test_the_definition_is_the_logic_and_the_description_the_wording(kind, text, expected):
    characteristic = exported(kind, text)
    assert (sketch(characteristic).removeprefix("not "), characteristic["description"]) == (expected, text)


@pytest.mark.parametrize(
    ("text", "days"),
    [("Gout within 2 weeks", {"low": -14, "high": 0}), ("History of gout", {"high": 0}), ("Gout", {})],
)
def test_a_time_is_a_range_of_days(text, days):
    [event] = exported("Exclusion", text).get("timeFromEvent", [{"range": {}}])
    assert {end: quantity["value"] for end, quantity in event["range"].items()} == days


@pytest.mark.parametrize(
    ("kind", "stem", "expected"),
    [
        ("Inclusion", "One of the following:", f"any({GOUT}, {BURSITIS})"),
        ("Inclusion", "All of the following:", f"all({GOUT}, {BURSITIS})"),
        ("Exclusion", "Any of the following:", f"not any({GOUT}, {BURSITIS})"),
        ("Exclusion", "Any joint disease, except:", f"not all(D007592, not {GOUT}, not {BURSITIS})"),
        ("Inclusion", "No joint disease, except:", f"any(not D007592, {GOUT}, {BURSITIS})"),
        ("Inclusion", "Must not have any of the following:", f"all(not {GOUT}, not {BURSITIS})"),
        ("Inclusion", "For women, all of the following:", f"any(not {FEMALE}, all({GOUT}, {BURSITIS}))"),
    ],
)
def test_sub_items_are_parts_of_their_parent(kind, stem, expected):
    assert sketch(exported(kind, stem, "Gout", "Bursitis")) == expected


def with_meaning(meaning, **fields):
    batch = small_batch()
    batch.criteria[0] = batch.criteria[0].model_copy(update={"meaning": meaning, **fields})
    return to_fhir(batch)["characteristic"][0]


@pytest.mark.parametrize(
    ("wrong", "flags", "expected"),
    [
        (True, [], "?"),
        (False, ["from_scan: page 7"], "?"),
        (False, ["model_unconfirmed: only the model reads it so"], "?"),
        (False, ["engines_disagree: category: the rules read lab_values, the model other"], GOUT),
    ],
)
def test_a_wrong_reading_or_a_doubtful_extraction_is_wording_only(wrong, flags, expected):
    meaning = Meaning(
        logic=Fact(span=(7, 11), name="gout", concept=GOUT, by="model"), by="model", wrong=wrong
    )
    characteristic = with_meaning(meaning, flags=flags)
    assert sketch(characteristic) == expected
    assert characteristic["description"].endswith("within 2 weeks of screening\n- Tophi")
    assert ({"text": "Read by the model."} in characteristic["note"]) is (expected == GOUT)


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
    assert (sex["description"], sketch(sex)) == ("Registry field, sex: FEMALE", FEMALE)
    assert (resource["status"], to_fhir(small_batch())["status"]) == ("active", "draft")
    assert {"text": "Warning: Exclusion 1 is missing."} in resource["note"]
