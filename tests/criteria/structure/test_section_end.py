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
    result = cut(f"{OPENING}  1. Pregnancy\n  2. Prior surgery\n\n{{b}}{heading}\n\nTwo puffs a day.")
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


PROSE = (
    "\n".join(["The trial is run at two clinics, and each keeps its own records in a locked"] * 3) + " room."
)


def excluded(source):
    return tree(cut(f"{OPENING}{source}\n\n{{b}}5.3 Meals\n{PROSE}"), "exclusion")


@pytest.mark.parametrize(
    "labels",
    [
        ("C.", "D.", "E."),
        ("IV.", "V.", "VI."),
        ("B.2", "B.3", "C.1"),
        ("4a.", "4b.", "4c."),
        ("5.1", "5.2", "5.6"),
        ("5.1", "5.2", "4.3"),
    ],
)
def test_the_next_heading_in_any_series_ends_the_list(labels):
    parts = ("Inclusion criteria\n• Adults", "Exclusion criteria\n• Pregnancy", "Storage\n• A safe")
    result = cut("\n\n".join(f"{{b}}{label} {part}" for label, part in zip(labels, parts, strict=True)))
    assert (tree(result), result.warnings) == (["|Adults", "|Pregnancy"], [])


def test_the_next_letter_ends_the_list_without_bold():
    source = (
        "a) Inclusion criteria\n   • Adults\nb) Exclusion criteria\n   • Pregnancy\nc) Storage\n   • A safe"
    )
    assert tree(cut(source)) == ["|Adults", "|Pregnancy"]


def test_a_subsection_of_prose_ends_the_list():
    assert excluded(f"• Pregnancy\n\n{{b}}5.2.1 Rescreening\n{PROSE}\n\n• Once only") == ["|Pregnancy"]


@pytest.mark.parametrize("text", ["Withdrawal of consent", "Replacement of a hip joint"])
def test_a_paragraph_worded_like_a_heading_is_a_criterion(text):
    assert excluded(f"Pregnancy\n\n{text}\n\nSmoking") == ["|Pregnancy", f"|{text}", "|Smoking"]


def test_lifestyle_may_title_a_group():
    assert excluded("{b}Medical\n• Pregnancy\n\n{b}Lifestyle\n• Smoking") == ["|Pregnancy", "|Smoking"]


@pytest.mark.parametrize("rest", ["{b}6. Liver disease\n7. Smoking", "{b}6. Liver disease:\n   a. Jaundice"])
def test_a_bold_item_with_the_next_sections_number_is_an_item(rest):
    assert excluded(f"1. Gout\n2. Acne\n3. Flu\n4. Mumps\n5. Pox\n{rest}")[5].startswith("6|Liver")


def test_a_wrapped_cross_reference_is_no_heading():
    source = (
        "5.1 Inclusion criteria\n\n• Adults\n\n5.2 Exclusion criteria\n\n"
        "• Use of any of the medicines that are listed as being prohibited, as in\n"
        "Section 6.2 Other Medicines.\n• Smoking"
    )
    assert tree(cut(source))[-1] == "|Smoking"


def test_a_misnumbered_item_is_no_heading():
    source = (
        "8.1 Inclusion Criteria\n8.2.1 Adults with asthma\n\n8.2 Exclusion Criteria\n8.2.1 Gout\n8.2.2 Acne"
    )
    assert tree(cut(source), "inclusion") == ["8.2.1|Adults with asthma"]


def test_an_item_that_denies_the_exclusions_is_no_heading():
    source = (
        "{b}Inclusion criteria\n• Adults\n• No exclusion criteria\n• Asthma\n\n{b}Exclusion criteria\n• Gout"
    )
    assert tree(cut(source), "inclusion") == ["|Adults", "|No exclusion criteria", "|Asthma"]


def test_a_long_table_in_a_bullet_is_not_the_prose_after_the_list():
    table = "\n".join(f"{{t{row}.0}}Test {row} is normal." for row in range(12))
    source = f"{{b}}Inclusion criteria\n• Adults with these results:\n{table}\n\n• Asthma"
    assert tree(cut(source))[-1] == "|Asthma"


def test_numbered_sub_items_do_not_hide_that_a_bold_item_is_next():
    inner = "\n".join(f"   {number}. Angina" for number in range(1, 8))
    assert excluded(f"{{b}}4. Heart\n{inner}\n{{b}}5. Gut\n{inner}\n{{b}}6. Skin")[-1] == "6|Skin"


def test_a_bold_bullet_under_an_item_is_no_heading():
    assert excluded("1. Disease of the:\n{b}• Liver\n{b}• Kidney")[1:] == ["  |Liver", "  |Kidney"]


def test_a_plain_heading_with_the_next_number_ends_the_list():
    source = f"6. Inclusion:\n1. Adults\n\n7. Exclusion:\n1. Gout\n2. Acne\n\n8. Storage\n{PROSE}"
    assert tree(cut(source), "exclusion") == ["1|Gout", "2|Acne"]


def test_a_titled_item_keeps_the_paragraph_under_it():
    assert excluded("{b}1. Heart\nAngina.\n\n{b}2. Skin\nAcne.") == ["1|Heart Angina.", "2|Skin Acne."]


def test_a_numbered_group_may_open_with_prose():
    source = f"{{b}}5.2.1 Heart\n• Angina\n{{b}}5.2.2 Skin\n{PROSE}\n• Acne\n• Warts"
    assert excluded(source) == ["|Angina", "|Acne", "|Warts"]


def test_a_first_group_title_set_like_the_heading_does_not_end_the_list():
    source = "{b}Exclusion criteria\n• Pregnancy\n• Gout\n\n{b}Laboratory values\n• Low platelets"
    assert tree(cut(source))[-1] == "|Low platelets"
