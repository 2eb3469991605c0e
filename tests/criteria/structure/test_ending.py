import pytest

from tests.criteria.structure.layouts import cut, tree

OPENING = "{b}5.1 Inclusion Criteria\n\n1. Adults\n2. Asthma\n\n{b}5.2 Exclusion Criteria\n\n"
PARAGRAPHS = ["Pregnancy", "Prior surgery", "A smoker in the home", "Use of steroids"]


@pytest.mark.parametrize(
    "heading",
    [
        "5.3 Dosing plan: (give the amount and the timing of each dose and of every sample in the chart)",
        "5.3 Dosing plan (give the amount and the timing of each dose and of every sample in the chart)",
        "• Dosing plan",
        "\ufffd Dosing plan",
    ],
)
def test_a_heading_with_instructions_or_a_drawn_number_ends_the_list(heading):
    result = cut(f"{OPENING}1. Pregnancy\n2. Prior surgery\n\n{{b}}{heading}\n\nTwo puffs are given daily.")
    assert tree(result, "exclusion") == ["1|Pregnancy", "2|Prior surgery"]
    assert result.warnings == []


def test_a_stray_marker_does_not_cost_the_paragraphs_above_it():
    result = cut(OPENING + "\n\n".join([*PARAGRAPHS, "1\t20 mL"]))
    assert tree(result, "exclusion")[:4] == [f"|{text}" for text in PARAGRAPHS]


def test_numbering_that_carries_on_after_the_end_is_warned_about():
    result = cut(f"{OPENING}1. Pregnancy\n2. Prior surgery\n\n{{b}}5.3 Habits\n\n3. Smoking\n4. Vaping")
    assert result.warnings == ['The list under "5.3 Habits" on page 1 was not read as criteria.']


def test_bullets_that_carry_on_after_an_unknown_title_are_warned_about():
    result = cut(f"{OPENING}• Pregnancy\n• Prior surgery\n\n{{b s15}}Habits\n\n• Smoking\n• Vaping")
    assert result.warnings == ['The list under "Habits" on page 1 was not read as criteria.']
