import pytest

from picoline.criteria.rules.limits import read_limits
from picoline.language.quantities import read_quantities
from picoline.language.source import Source


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("doses of 50, 100, 200 mg", [(50, "mg"), (100, "mg"), (200, "mg")]),
        ("platelets > 100, 000/µL", [(100_000, "/µL")]),
        ("glucose < 7 mM", [(7, "mM")]),
        ("a lesion < 7 mm", [(7, "mm")]),
        ("over 2 mg/kg daily", [(2, "mg/kg/day")]),
        ("over two thousand three hundred and twenty-one mL", [(2321, "mL")]),
        ("over 5 thousand/µL", [(5, "×10^3/µL")]),
    ],
)
def test_values_and_units(text, expected):
    assert [(each.value, each.unit) for each in read_quantities(text)] == expected


def test_each_threshold_and_window_has_its_span():
    source = Source("ALT  < 3 × ULN and ANC ≥ 1500/µL within 7 days")
    limits = read_limits(source)
    spans = [span for span, _ in (*limits.thresholds, *limits.windows)]
    assert [source.text[start:end] for start, end in spans] == ["< 3 × ULN", "≥ 1500/µL", "within 7 days"]
