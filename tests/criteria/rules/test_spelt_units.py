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


def test_a_unit_repeated_in_brackets_does_not_break_a_range():
    text = "BMI between 21.5 kilogram per meter square (kg/m^2) and 34.9 kg/m^2"
    [limit] = annotate_text(text).numeric_thresholds
    assert (limit.variable, limit.value, limit.upper_value, limit.unit) == ("BMI", 21.5, 34.9, "kg/m^2")


@pytest.mark.parametrize(
    "unit",
    ["milliliter (mL)/minute (min)/1.73meter (m)^2", "mL/min/1.73meter ^2", "mL/min per 1.73 metre^2"],
)
def test_no_part_of_a_unit_becomes_the_next_variable(unit):
    limits = annotate_text(f"eGFR >= 25 {unit} and less than (<) 75 mL/min/1.73 m^2").numeric_thresholds
    assert {(limit.variable, limit.unit) for limit in limits} == {("eGFR", "mL/min/1.73 m^2")}
    assert [limits[0].value, limits[-1].upper_value or limits[-1].value] == [25, 75]
