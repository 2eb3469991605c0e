import json
import re
from collections import Counter

import pytest

from picoline.core.errors import NoCriteriaError
from picoline.criteria.flags import Flag
from picoline.criteria.intake.registry import read_record
from picoline.criteria.intake.text import TextDocument
from picoline.criteria.structure import cut_criteria
from tests.criteria.structure.layouts import tree
from tests.reference import DATA, needs_reference


def cut(text):
    return cut_criteria(TextDocument(text))


def test_pasted_items_have_no_page_or_boxes():
    result = cut("Inclusion Criteria - Part A:\n\n* Adults\n  * or teens\n\nKey exclusion criteria\n- Cancer")
    assert tree(result) == ["|Adults", "  |or teens", "|Cancer"]
    assert [(item.page, item.boxes) for item in result.items] == [(None, [])] * 3
    assert result.items[0].source_section == "Inclusion Criteria - Part A"


def test_criteria_may_stand_on_the_headings_line():
    result = cut("Inclusion criteria: adults; asthma\nExclusion criteria: 1. Cancer 2. Pregnancy")
    assert tree(result) == ["|adults;", "|asthma", "1|Cancer", "2|Pregnancy"]


def test_unmarked_lines_are_items_unless_hard_wrapped():
    wrapped = "Has had a diagnosis of asthma that a chest physician has treated over\ntwo years"
    assert tree(cut(f"Inclusion criteria:\nAdults\n{wrapped}\nConsent")) == [
        "|Adults",
        "|" + wrapped.replace("\n", " "),
        "|Consent",
    ]


def test_a_condition_over_several_bullets_is_their_parent():
    result = cut("Exclusion criteria:\n* Cancer\n\nIn the last 6 months:\n* Stroke\n* Surgery")
    assert tree(result) == ["|Cancer", "|In the last 6 months:", "  |Stroke", "  |Surgery"]


def test_a_stray_paragraph_between_bullets_is_an_item_in_doubt():
    result = cut("Inclusion criteria:\n* Adults\n\nHas asthma.\n\n* Consent")
    assert tree(result) == ["|Adults", "|Has asthma.", "|Consent"]
    assert Flag.UNCERTAIN_BOUNDARY.among(result.items[1].flags)


def test_capitals_in_an_item_do_not_end_the_list():
    assert (
        len(
            cut(
                "Exclusion criteria:\n1. Labs:\n   1. ALT HIGH\n   2. INR > 2\n   3. SURGERY\n2. HIV/AIDS"
            ).items
        )
        == 5
    )


def test_older_registry_headings_are_groups():
    result = cut("DISEASE CHARACTERISTICS:\n\n* Lymphoma\n\nPATIENT CHARACTERISTICS:\n\n* Adults")
    assert [item.source_section for item in result.items] == [
        "DISEASE CHARACTERISTICS",
        "PATIENT CHARACTERISTICS",
    ]


def test_a_list_without_a_heading_is_read_as_inclusion_in_doubt():
    result = cut("1. Age over 18\n2. History of asthma")
    assert [Flag.UNCERTAIN_TYPE.among(item.flags) for item in result.items] == [True, True]
    assert "no inclusion or exclusion heading" in result.warnings[0]


def test_text_after_the_lists_is_quoted():
    result = cut(
        "Inclusion criteria:\n1. Adults\nExclusion criteria:\n1. Cancer.\n\nWithdrawal criteria\n1. Rash"
    )
    assert tree(result) == ["1|Adults", "1|Cancer."]
    assert "Withdrawal criteria 1. Rash" in result.warnings[0]


@pytest.mark.parametrize(
    "text", ["We met on Monday. The patients were well, and lunch was late.", "- eggs\n- milk"]
)
def test_other_text_has_no_criteria(text):
    with pytest.raises(NoCriteriaError):
        cut(text)


@needs_reference
def test_no_number_in_a_registry_record_is_lost():
    for path in sorted((DATA / "registry").glob("NCT*.json")):
        document = read_record(json.loads(path.read_text("utf-8"))).document
        text = document.overview().texts[0]
        wanted = Counter(re.findall(r"\d+", text))
        if "inclusion" in text.lower():
            items = cut_criteria(document).items
            kept = " ".join(f"{item.label} {item.text} {item.source_section}" for item in items)
            assert not wanted - Counter(re.findall(r"\d+", kept)), path.name


def test_each_cohort_keeps_its_own_lists_under_its_name():
    lists = "Inclusion criteria:\n* Adults\nExclusion criteria:\n* Cancer\n\n"
    result = cut(f"Cohort A\n{lists}Cohort B\n{lists}")
    assert [item.source_section[:8] for item in result.items] == ["Cohort A"] * 2 + ["Cohort B"] * 2
    assert result.warnings == []


def test_prose_that_is_known_to_be_criteria_is_kept_with_a_doubt():
    text = "Households were drawn by lot from the town's rolls. Lodgers were left out."
    with pytest.raises(NoCriteriaError):
        cut(text)
    result = cut_criteria(TextDocument(text), known_criteria=True)
    assert [item.text for item in result.items] == [text]
    assert Flag.UNCERTAIN_TYPE.among(result.items[0].flags)
    assert "no inclusion or exclusion heading" in result.warnings[0]
