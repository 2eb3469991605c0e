import pytest

from picoline.criteria.rules import annotate_text


@pytest.mark.parametrize(
    ("text", "status", "negated"),
    [
        ("Age ≥ 18", "PRESENT", False),
        ("No history of cardiac disease", "ABSENT", True),
        ("Willing to use contraception", "HYPOTHETICAL", False),
        ("Prior platinum chemotherapy", "HISTORICAL", False),
        ("If female, a negative test", "CONDITIONAL", False),
        ("If diabetic, no previous ketoacidosis", "CONDITIONAL", True),
        ("Does not plan to move away", "ABSENT", True),
        ("Prior surgery and willing to have more", "HYPOTHETICAL", False),
        ("Stroke within 3 months before screening", "HISTORICAL", False),
        ("Platelets ≥ 90 within 7 days before screening", "PRESENT", False),
        ("Haemoglobin ≥ 10 g/dL without transfusion", "PRESENT", True),
        ("Unable to swallow tablets", "PRESENT", True),
    ],
)
def test_status_follows_its_precedence_and_negation_stands_apart(text, status, negated):
    annotation = annotate_text(text)
    assert (annotation.assertion_status, annotation.negated) == (status, negated)


@pytest.mark.parametrize(
    "text",
    [
        "No more than 2 lesions",
        "Azoles, including but not limited to fluconazole",
        "Migraine with or without aura",
        "A dose not exceeding 10 mg",
        "Non-small cell lung cancer",
        "Whether or not treated",
        "No more than a month of use",
    ],
)
def test_a_false_negation_is_not_negated(text):
    annotation = annotate_text(text)
    assert not annotation.negated
    assert annotation.assertion_status != "ABSENT"


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("A negative test if female of childbearing potential", ["if female of childbearing potential"]),
        ("ALT < 3 × ULN (unless the liver is involved)", ["unless the liver is involved"]),
        ("For patients on warfarin: a stable INR", ["For patients on warfarin"]),
        ("Has provided a sample, if available", []),
    ],
)
def test_conditions_are_cut_from_the_text(text, conditions):
    assert annotate_text(text).conditions == conditions
