from tests.criteria.structure.layouts import cut, included, protocol, tree


def test_a_checklist_loses_its_answer_boxes():
    source = """
{b t0.0}No.
{b ^ t0.1}      Criterion
{b ^ t0.2}                              Yes
{t1.0}1
{^ t1.1}      Adults
{^ t1.2}                              ☐
{t2.0}2
{^ t2.1}      Signed consent
{^ t2.2}                              ☐ Yes ☐ No
"""
    assert included(source) == ["1|Adults", "2|Signed consent"]


def test_a_table_of_values_inside_an_item_gives_a_sub_item_for_each_row():
    source = """
1. Has organ function as the table below sets out.

{b}Table 1 Limits
{b t0.0}System
{b ^ t0.1}                 Value
{t1.0}Platelets
{^ t1.1}                 ≥ 100
{t2.0}Bilirubin
{^ t2.1}                 1.5 × ULN or less

2. Adults
"""
    assert included(source)[1:] == ["  |Platelets ≥ 100", "  |Bilirubin 1.5 × ULN or less", "2|Adults"]


def test_a_list_inside_a_box_that_is_only_found_on_one_page_stays_a_list():
    first = "{b}5.1 Inclusion Criteria\n1. Adults with"
    second = "{t0.0}   asthma\n{t0.0}2. Consent\n{b}5.2 Exclusion Criteria\n1. Cancer"
    assert tree(cut(first, second)) == ["1|Adults with asthma", "2|Consent", "1|Cancer"]


def test_group_rows_of_a_one_column_table_are_headings():
    source = "{t0.0}AGE\n{t1.0}1. Adults\n{t2.0}TYPE OF DISEASE\n{t3.0}2. Asthma"
    assert [item.source_section[-7:] for item in cut(protocol(source)).items[:2]] == ["a > AGE", "DISEASE"]


def test_side_by_side_columns_are_read_apart_across_pages():
    first = """
{b t0.0}Inclusion criteria
{b ^ t0.1}                                   Exclusion criteria
{t1.0}1. Adults
{^ t1.1}                                   1. Pregnancy
"""
    second = "{t0.0}2. Asthma\n{^ t0.1}                                   2. Cancer"
    result = cut(first, second)
    assert tree(result, "inclusion") == ["1|Adults", "2|Asthma"]
    assert tree(result, "exclusion") == ["1|Pregnancy", "2|Cancer"]


def test_side_by_side_columns_need_no_rules():
    result = cut(
        "{b}Inclusion criteria            Exclusion criteria\n"
        "• Adults                      • Pregnancy\n• Asthma                      • Cancer"
    )
    assert tree(result, "inclusion") == ["|Adults", "|Asthma"]
    assert tree(result, "exclusion") == ["|Pregnancy", "|Cancer"]


def test_the_next_label_of_a_synopsis_table_ends_the_list():
    source = """
{t0.0}Inclusion criteria
{^ t0.1}                      • Adults
{t0.1}                      • Asthma
{t1.0}Exclusion criteria
{^ t1.1}                      • Cancer
{t2.0}Dose
{^ t2.1}                      • 5 mg daily
"""
    assert tree(cut(source)) == ["|Adults", "|Asthma", "|Cancer"]


def test_a_list_runs_from_one_column_into_the_next():
    source = """
{b c1}Inclusion criteria
{c1}• Adults
{c1}• Asthma that a physician has had in
{y100 c2}  care for a year
{c2}• Consent

{b c2}Exclusion criteria
{c2}• Cancer

{b c2}Blinding
{c2}Nobody knows the allocation.
"""
    assert tree(cut(source)) == [
        "|Adults",
        "|Asthma that a physician has had in care for a year",
        "|Consent",
        "|Cancer",
    ]


def test_numbered_lists_inside_a_paragraph_are_unfolded():
    source = """
{b}Participants
We recruit at two clinics. The inclusion criteria are: (1) age over 18 years; (2)
asthma for a year; and (3) consent. The exclusion criteria are as follows: (1)
pregnancy; (2) cancer. A nurse asks each person who comes to the clinic about it.

{b}Blinding
Nobody knows the allocation.
"""
    result = cut(source)
    assert tree(result, "inclusion") == ["1|age over 18 years;", "2|asthma for a year; and", "3|consent."]
    assert tree(result, "exclusion") == ["1|pregnancy;", "2|cancer."]


def test_semicolon_lists_are_unfolded_outside_brackets():
    source = """
{b}Eligibility criteria
Inclusion criteria are age over 18 years; asthma (mild; moderate); and written
consent. Exclusion criteria include pregnancy; cancer.

{b}Blinding
Nobody knows the allocation.
"""
    result = cut(source)
    assert tree(result, "inclusion") == [
        "|age over 18 years;",
        "|asthma (mild; moderate);",
        "|written consent.",
    ]
    assert tree(result, "exclusion") == ["|pregnancy;", "|cancer."]


def test_a_table_printed_later_belongs_to_the_item_that_cites_it():
    source = (
        "1. Counts as in Table 2.\n2. Adults.\n\n{b}Table 2 Counts\n{t0.0}Platelets\n"
        "{^ t0.1}            ≥ 100\n\n3. Asthma"
    )
    assert included(source)[1:] == ["  |Platelets ≥ 100", "2|Adults.", "3|Asthma"]
