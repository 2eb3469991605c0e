"""Criteria as a trial office sets them out: tables of bounds, checklists and its own headings."""

import pytest

from picoline import extract_criteria
from picoline.criteria.logic.tree import Measure, Unread, leaves
from tests.criteria.logic.test_grammar import shown
from tests.doubles.word import AGAIN, NUMBERED, docx_of, heading, para, run, table

ROWS = [["eGFR (mL/min/1.73m2)", "30", "75"], ["Haemoglobin (g/L)", "100", "-"], ["ALT (x ULN)", "-", "3"]]


def rows_under(kind, lead_in, titles=("Test", "Minimum", "Maximum")):
    other = "Exclusion" if kind == "Inclusion" else "Inclusion"
    content = docx_of(
        heading(f"{kind} criteria"),
        para("Adults with gout", listed=NUMBERED),
        para(lead_in, listed=NUMBERED),
        table(titles, *ROWS),
        heading(f"{other} criteria"),
        para("Pregnancy", listed=AGAIN),
    )
    return [each for each in extract_criteria(content).criteria if each.parent_id]


@pytest.mark.parametrize(
    "titles",
    [("Test", "Minimum", "Maximum"), [para(run(each, "<w:b/>")) for each in ("Test", "Min", "Max")]],
)
def test_a_number_is_the_bound_that_its_column_names(titles):
    rows = rows_under("Inclusion", "Blood results within the limits below:", titles)
    assert [shown(each.meaning.logic) for each in rows] == [
        "all[eGFR ≥ 30 mL/min/1.73 m²; eGFR ≤ 75 mL/min/1.73 m²]",
        "Haemoglobin ≥ 100 g/L",
        "ALT ≤ 3 ×ULN",
    ]
    assert len(rows[0].paragraphs) == 3


@pytest.mark.parametrize(
    ("kind", "lead_in"),
    [("Exclusion", "Blood results as follows:"), ("Inclusion", "A result outside these limits:")],
)
def test_bounds_that_may_count_the_other_way_are_left_unread(kind, lead_in):
    rows = rows_under(kind, lead_in)
    assert len(rows) == len(ROWS)
    assert not any(isinstance(leaf, Measure) for each in rows for leaf in leaves(each.meaning.logic))
    assert all(isinstance(leaf, Unread) for leaf in leaves(rows[0].meaning.logic))


def test_a_checklists_boxes_and_blanks_are_no_criteria():
    text = (
        "Eligibility checklist\nParticipant ID: ______   Site: ______\n"
        "Inclusion criteria\n1. Aged 18 or over?\t☐\t☐\n2. Weight of 50 kg or more: ____\n"
        "Exclusion criteria\n1. On dialysis? ☐ ☐ ☐\n2. eGFR □ 30\n"
        "Investigator signature: ________  Date: __/__/__"
    )
    assert [each.text for each in extract_criteria(text).criteria] == [
        "Aged 18 or over?",
        "Weight of 50 kg or more: ____",
        "On dialysis?",
        "eGFR □ 30",
    ]


@pytest.mark.parametrize(
    ("taken", "left"),
    [("Who we will recruit", "Who we will not recruit"), ("Who to include", "Whom we exclude")],
)
def test_a_heading_may_say_whom_the_team_recruits(taken, left):
    batch = extract_criteria(
        docx_of(
            heading(taken),
            *[para(each, listed=NUMBERED) for each in ("Adults", "Gout")],
            heading(left),
            *[para(each, listed=AGAIN) for each in ("Pregnancy", "Dialysis")],
        )
    )
    assert [(each.criteria_type, each.flags) for each in batch.criteria] == [
        *[("inclusion", [])] * 2,
        *[("exclusion", [])] * 2,
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "☐ Yes ☐ No {}",
        "☐Yes ☐No ☐N/A {}",
        "Yes ☐ No ☐ {}",
        "\uf06f Yes \uf06f No {}",
        "[ ] Yes [ ] No {}",
        "Y   N   {}",
        "___ (Y/N) {}",
        "- ☐ Yes ☐ No {}",
        "- [ ] {}",
        "- {} [ ] Yes [ ] No",
        "- {} Yes____ No____",
        "- {}\n  ☐ Yes\n  ☐ No",
    ],
)
def test_a_checklists_no_is_not_the_criterions(layout):
    taken, left = ["Asthma", "No prior surgery"], ["Pregnancy", "Gout"]
    lines = [
        "Inclusion criteria",
        *map(layout.format, taken),
        "Exclusion criteria",
        *map(layout.format, left),
    ]
    for source in ("\n".join(lines), docx_of(*map(para, lines))):
        assert [each.text for each in extract_criteria(source).criteria] == taken + left


@pytest.mark.parametrize(
    "text", ["Yes/no questions are understood", "Able to answer yes or no", "Y N staging"]
)
def test_a_criterion_may_speak_of_yes_and_no(text):
    assert extract_criteria(f"Inclusion criteria\n- Adults\n- {text}").criteria[1].text == text


def test_a_documents_last_line_is_no_heading():
    lines = ["Inclusion criteria", "Adults", "Asthma", "Exclusion criteria", "Pregnancy", "Gout"]
    assert extract_criteria(docx_of(*map(para, lines))).criteria[-1].text == "Gout"
