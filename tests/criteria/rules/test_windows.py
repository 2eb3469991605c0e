import pytest

from picoline.criteria.rules import annotate_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Stroke within 6 months before the first visit", [("6 months", "within", "first visit")]),
        ("Biopsy within two weeks of consent", [("2 weeks", "within", "consent")]),
        ("Stable dose for ≥ 8 weeks prior to Day 1", [("8 weeks", "at_least", "Day 1")]),
        ("No caffeine 12 hours before dosing", [("12 hours", "before", "dosing")]),
        ("Condoms for 90 days after the last dose", [("90 days", "after", "last dose")]),
        ("3 weeks must have elapsed", [("3 weeks", "at_least", None)]),
        ("A fall in the past year", [("1 year", "within", None)]),
        ("Patients with over 5 years of asthma", [("5 years", "at_least", None)]),
        ("Weight loss over a 3 month period", [("3 months", "within", None)]),
        (
            "Cough for 3 consecutive weeks, fever in the last 2 days",
            [("3 weeks", "at_least", None), ("2 days", "within", None)],
        ),
        (
            "Any biologic within 30 days or 5 half-lives (whichever is longer) before baseline",
            [("30 days", "within", "baseline"), ("5 half-lives", "within", "baseline")],
        ),
    ],
)
def test_a_window_has_its_length_relation_and_reference_point(text, expected):
    annotation = annotate_text(text)
    assert [(w.duration, w.relation, w.reference_point) for w in annotation.temporal_constraints] == expected
    assert annotation.numeric_thresholds == annotation.flags == []


@pytest.mark.parametrize(
    "text", ["21 years or older", "Infants under 6 months of age", "Men 40-70 years", "≥ 21 years"]
)
def test_an_age_is_no_window(text):
    annotation = annotate_text(text)
    assert annotation.temporal_constraints == []
    assert [t.variable for t in annotation.numeric_thresholds] == ["Age"]


def test_an_age_and_a_window_in_one_criterion_stay_apart():
    annotation = annotate_text("Aged over 50 years with back pain for more than 2 years")
    assert [t.value for t in annotation.numeric_thresholds] == [50]
    assert [w.duration for w in annotation.temporal_constraints] == ["2 years"]
