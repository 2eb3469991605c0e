from textwrap import fill

import pytest

from picoline.criteria.flags import Flag
from tests.criteria.structure.layouts import cut, included, protocol, tree


def test_a_sentence_of_criteria_is_cut_at_its_commas_and_flagged():
    text = (
        "Women were seen at two clinics. Inclusion criteria were age over 16, asthma (mild, or worse), and "
        "being able to walk. Exclu- sion criteria were pregnancy, prior surgery, or smoking."
    )
    result = cut(fill(text, 60))
    assert tree(result, "inclusion") == ["|age over 16,", "|asthma (mild, or worse),", "|being able to walk."]
    assert tree(result, "exclusion") == ["|pregnancy,", "|prior surgery,", "|smoking."]
    assert all(Flag.UNCERTAIN_BOUNDARY.among(item.flags) for item in result.items)


def test_a_list_with_only_a_lead_in_is_followed_over_pages_and_past_a_note():
    result = cut(
        "The exclusion criteria are:\n1. Pregnancy\n2. Prior surgery",
        "3. Gout.\n\nAsk about the toes.\n\n4. Acne",
        "5. Smoking",
    )
    assert [item.label for item in result.items] == list("12345")


def test_must_and_must_not_give_the_types():
    result = cut(
        "{b}4 Eligibility\nPatients must:\n• Be adults\n• Wheeze\n\nPatients must not:\n• Vape\n• Smoke"
    )
    assert tree(result, "exclusion") == ["|Vape", "|Smoke"]


def test_paragraphs_around_a_bulleted_one_are_criteria():
    source = "Asthma.\n\nEligible signs:\n\n   • Cough\n   • Wheeze\n\nAdults.\n\nConsent."
    assert {"|Asthma.", "|Adults.", "|Consent."} <= set(included(source))


def test_criteria_in_a_later_appendix_are_pointed_to():
    appendix = "{b}Appendix 3: Imaging\n\n{b}Inclusion criteria\n• Aged over 50\n• Lives nearby"
    result = cut(protocol("1. Adults\n2. Asthma"), "Visits are monthly.", appendix)
    assert len(result.items) == 4
    assert "More criteria are headed on page 3" in result.warnings[0]


def test_a_scan_that_is_not_read_to_its_end_says_so():
    result = cut(protocol("1. Adults\n2. Asthma"), "Visits", "Doses", "Ethics", scanned=(1, 2, 3, 4))
    assert "The scan was not read from page 3 on" in result.warnings[-1]


@pytest.mark.parametrize(
    "text",
    [
        "Inclusion criteria were adults; asthma; FEV1 < 70%. Exclusion criteria were gout; cancer; acne.",
        "Inclusion criteria were adults; asthma; ECOG 1. We excluded those with gout; cancer; acne.",
        "Inclusion criteria were adults; asthma; flu B. Patients were excluded if with: gout; cancer; acne.",
        "Inclusion criteria were adults, asthma, and flu; exclusion criteria were gout, cancer, and acne.",
        "Inclusion criteria were adults, asthma, flu and the exclusion criteria were gout, cancer, acne.",
        "Inclusion criteria were adults, asthma, and flu, and patients were excluded if gouty, old, or ill.",
        "Exclusion criteria were gout, cancer, use of IV. Inclusion criteria were adults, asthma, flu.",
    ],
)
def test_two_lists_in_one_breath_keep_their_types(text):
    result = cut(fill(text, 60))
    taken, left = tree(result, "inclusion"), tree(result, "exclusion")
    assert (len(taken), len(left)) == (3, 3)
    assert taken[0].startswith("|adults") and "gout" in left[0]


def test_a_proviso_among_exclusions_opens_no_list():
    text = "Exclusion criteria were gout; hepatitis, but patients were eligible if treated; cancer; acne."
    assert [item.criteria_type for item in cut(fill(text, 60)).items] == ["exclusion"] * 4
