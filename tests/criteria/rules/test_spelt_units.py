import pytest

from picoline.criteria.rules import annotate_text


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("BMI above 32 kg/sqm", "kg/m^2"),
        ("BMI ≥ 28 kilogram square meter", "kg/m^2"),
        ("eGFR < 40 milliliters/minute/1.73 square meter", "mL/min/1.73 m^2"),
        ("eGFR ≤ 20 milliliter per minute per 1.73 square metres", "mL/min/1.73 m^2"),
    ],
)
def test_a_unit_spelt_out_is_read_to_its_end(text, unit):
    assert [limit.unit for limit in annotate_text(text).numeric_thresholds] == [unit]
