import pytest

from picoline.criteria.flags import Flag
from picoline.criteria.rules import annotate_text


def limits(text):
    return [
        (t.comparator, t.value) if t.upper_value is None else (t.value, t.upper_value)
        for t in annotate_text(text).numeric_thresholds
    ]


def only(text):
    (threshold,) = annotate_text(text).numeric_thresholds
    return threshold


SPELLINGS = {
    ">=": [
        "≥ 9",
        ">=9",
        ">/= 9",
        "=> 9",
        r"\>= 9",
        "&gt;= 9",
        "⩾ 9",
        "＞＝9",
        "> or = 9",
        ">\u0332 9",
        "at least 9",
        "9 or more",
        "9 and above",
        "no less than 9",
        "not below 9",
        "at or above 9",
        "greater than or equal to 9",
        "equal to or higher than nine",
        "a minimum of 9",
        "must not be lower than 9",
    ],
    "<=": [
        "≤ 9",
        "=< 9",
        r"=\< 9",
        "</= 9",
        "up to 9",
        "at most 9",
        "9 or less",
        "no more than 9",
        "not exceeding 9",
        "must not exceed 9",
        "cannot be > 9",
        "less than or equal to (≤) 9",
        "a maximum value of 9",
    ],
    ">": ["> 9", "above 9", "exceeding 9", "in excess of 9", "more than nine (9)"],
    "<": ["<9", "below 9", "less than 9", "less that 9", "must not be ≥ 9"],
    "==": ["= 9", "exactly 9"],
}


@pytest.mark.parametrize(("sign", "words"), [(s, w) for s, spellings in SPELLINGS.items() for w in spellings])
def test_every_spelling_of_a_comparator_keeps_its_direction(sign, words):
    assert limits(f"Lactate {words}") == [(sign, 9)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Age ≥21 and ≤70", [(">=", 21), ("<=", 70)]),
        ("21 ≤ age < 70", [(">=", 21), ("<", 70)]),
        ("not younger than 21 or older than 70", [(">=", 21), ("<=", 70)]),
        ("no fewer than 3 nor more than 9 ulcers", [(">=", 3), ("<=", 9)]),
        ("Aged 9 months to 4 years", [(">=", 9), ("<=", 4)]),
        ("Sodium outside 130-150 mmol/L", [("<", 130), (">", 150)]),
        ("Weight between 45 and 120 kg", [(45, 120)]),
        ("Weight 45 kg -120 kg", [(45, 120)]),
        ("T-score < –2.5", [("<", -2.5)]),
        ("T-score between -1 and -2.5", [(-2.5, -1)]),
        ("Age: -21 years or older", [(">=", 21)]),
        ("Seizures began before the age of 12", [("<", 12)]),
        ("Due for surgery and ≥30 and ≤60 years of age", [(">=", 30), ("<=", 60)]),
        ("Adults 21+", [(">=", 21)]),
        ("ECOG 0 or 1", [(0, 1)]),
        ("ECOG 0,1,2", [(0, 2)]),
        ("NYHA class III or IV", [(3, 4)]),
        ("Killip class IV", [("==", 4)]),
        ("A score of 4 or 6", [("==", 4), ("==", 6)]),
        ("Rash ≥ NCI CTCAE v5.0 Grade 2", [(">=", 2)]),
        ("Grade 3 or worse colitis", [(">=", 3)]),
        ("Seated pressure above 170/105 mmHg", [(">", 170), (">", 105)]),
        ("ANA titre ≥ 1:160", [(">=", 160)]),
        ("Itch of at least 4 on a 0-10 scale", [(">=", 4)]),
        ("QTc > 440 ms (men) or 460 ms (women)", [(">", 440), (">", 460)]),
        ("Albumin ≥ 31 g/L (3.1 g/dL)", [(">=", 31), (">=", 3.1)]),
    ],
)
def test_ranges_scores_and_pairs_are_read_whole(text, expected):
    assert limits(text) == expected
    assert annotate_text(text).flags == []


def test_a_range_says_which_ends_it_includes():
    threshold = only("eGFR ≥25 to <75 mL/min")
    assert (threshold.lower_inclusive, threshold.upper_inclusive) == (True, False)


@pytest.mark.parametrize(
    ("written", "value", "unit"),
    [
        ("1.2 × 10⁹/L", 1.2, "×10^9/L"),
        ("1.2 x 109/L", 1.2, "×10^9/L"),
        ("1.2x10E9/l", 1.2, "×10^9/L"),
        ("1.2 x 10*9/L", 1.2, "×10^9/L"),
        (r"1.2 x 10\^9/L", 1.2, "×10^9/L"),
        ("10⁵ copies/ml", 100_000, "copies/mL"),
        ("1,500/mm³", 1500, "/mm^3"),
        ("1,5 mg/dl", 1.5, "mg/dL"),
        ("100 000 per μl", 100_000, "/µL"),
        ("2.5 x ULN", 2.5, "×ULN"),
        ("three times the upper limit of normal", 3, "×ULN"),
        ("twice the institutional ULN", 2, "×ULN"),
        ("the lower limit of normal", 1, "×LLN"),
        ("ULN", 1, "×ULN"),
        ("60ᵃ mL/min/1.73m²", 60, "mL/min/1.73 m^2"),
        ("60¹ ml/min", 60, "mL/min"),
        ("32 kilograms per square metre", 32, "kg/m^2"),
    ],
)
def test_values_and_units_have_one_spelling(written, value, unit):
    annotation = annotate_text(f"Result > {written}")
    assert [(t.value, t.unit, t.quote) for t in annotation.numeric_thresholds] == [
        (value, unit, f"> {written}")
    ]
    assert annotation.flags == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Must have an eGFR of at least 45", ["eGFR"]),
        ("Women over 40 years", ["Age"]),
        ("Age at diagnosis below 30 years", ["Age at diagnosis"]),
        ("Liver: AST and ALT ≤ 3 × ULN", ["AST and ALT"]),
        ("Ferritin < 15 ng/mL and 2 or more symptoms", ["Ferritin", "symptoms"]),
        ("Gout and HbA1c > 8%", ["HbA1c"]),
        ("Anaemia (ferritin < 20 or > 900 ng/mL)", ["ferritin", "ferritin"]),
        ("No more than 2 earlier regimens for myeloma", ["earlier regimens"]),
        ("Grade ≥ 2 neuropathy", ["neuropathy grade"]),
        (
            "systolic > 170 mmHg or diastolic > 99 mmHg",
            ["systolic blood pressure", "diastolic blood pressure"],
        ),
        ("Children over 4 years of age: height z-score < -2", ["Age", "height z-score"]),
        ("Life expectancy of 9 months or more", ["Life expectancy"]),
    ],
)
def test_the_variable_names_what_is_measured(text, names):
    assert [t.variable for t in annotate_text(text).numeric_thresholds] == names


@pytest.mark.parametrize(
    "text",
    [
        "type 1 or 2 diabetes",
        "CYP3A4/5 inducers",
        "COVID-19",
        "per RECIST 1.1",
        "see Section 5.2.1",
        "on Days 1 and 15",
        "at Visit 2",
        "a 12-lead ECG",
        "IV iron",
        "t(11;14)",
        "Stage IIIB or IV",
        "at least one of the following:",
    ],
)
def test_a_name_is_no_threshold_and_raises_no_flag(text):
    annotation = annotate_text(text)
    assert (annotation.numeric_thresholds, annotation.temporal_constraints, annotation.flags) == ([], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "ANC \ufffd 1.5",
        "Grade \ufffd 2",
        "\ufffd Grade 2",
        "ECOG 0\ufffd2",
        "Hb \ufffd= 9",
        "Age \ufffd 18 to 65",
        "\ufffd 6 months",
        "ECOG 2 or better",
        "worse than grade 2",
        "Score ≠ 3",
        "Takes 40 mg of atorvastatin",
    ],
)
def test_a_number_without_a_readable_comparator_is_flagged_and_never_guessed(text):
    annotation = annotate_text(text)
    assert annotation.numeric_thresholds == annotation.temporal_constraints == []
    assert Flag.UNACCOUNTED_NUMBER.among(annotation.flags)


@pytest.mark.parametrize(
    ("text", "value"), [("Ratio > 1,125", 1125), ("ANC > 1.500/mm3", 1500), ("ALT > 2-3 × ULN", 2)]
)
def test_a_number_with_two_readings_is_flagged(text, value):
    assert only(text).value == value
    assert Flag.AMBIGUOUS_NUMBER.among(annotate_text(text).flags)
