"""Corrections, lifted limits, the patient at hand, and remarks about the papers."""

import pytest

CHILDREN = "sertraline for depression in children"
GOUT = "allopurinol for gout"


@pytest.mark.parametrize(
    ("messages", "question"),
    [
        (["d-dimer for pulmonary embolism", "sorry i meant dvt"], "d dimer for deep vein thrombosis"),
        ([GOUT, "oops, I meant psoriasis"], "allopurinol for psoriasis"),
        ([GOUT, "sorry, what about nausea"], "allopurinol for gout: nausea"),
        ([CHILDREN, "doesnt have to be children"], "sertraline for depression"),
        ([CHILDREN, "nejen u dětí"], "sertraline for depression"),
        ([CHILDREN, "לאו דווקא ילדים"], "sertraline for depression"),
        ([CHILDREN, "any age"], "sertraline for depression"),
        ([CHILDREN, "na věku nezáleží"], "sertraline for depression"),
        ([GOUT, "rash", "not only rash but also nausea"], "allopurinol for gout: rash and nausea"),
        ([GOUT, "my patient has asthma", "nausea"], "allopurinol for gout in asthma: nausea"),
        ([GOUT, "pacient má astma"], "allopurinol for gout in asthma"),
        ([GOUT, "למטופל יש אסתמה"], "allopurinol for gout in asthma"),
        ([GOUT, "pt has asthma, what treatment"], "asthma"),
        ([GOUT, "with high heart rate", "nausea"], "allopurinol for gout in heart rate: nausea"),
        (["azithromycin for asthma", "and in bronchiectasis?"], "azithromycin for bronchiectasis"),
        ([GOUT, "and in dementia?"], "allopurinol for gout in dementia"),
        (["denosumab in postmenopausal women", "how about men"], "denosumab in men"),
        (["68M with gout, allopurinol?"], "allopurinol for gout in elderly"),
        (["7 year old with asthma, montelukast?"], "montelukast for asthma in children"),
        (["vancomycin for mrsa psoas abscess"], "vancomycin for mrsa psoas abscess"),
        (["hpv vaccine in men who have sex with men"], "hpv vaccine in MSM"),
        ([GOUT, "these are safe in pregnancy, right?"], "allopurinol for gout in pregnancy"),
    ],
)
def test_a_sure_reading_has_no_warning(chat, messages, question):
    reply = chat(*messages)
    assert reply.question == question
    assert [each for each in reply.warnings if not each.startswith("[")] == []


@pytest.mark.parametrize(
    ("messages", "doubted"),
    [
        (["metoprolol for heart failure", "and in hypertension?"], "hypertension"),
        ([GOUT, "and in psoriasis?"], "psoriasis"),
        ([GOUT, "sorry, I meant nausea"], "nausea"),
        ([GOUT, "sorry, in kidney failure"], "kidney failure"),
    ],
)
def test_a_guess_between_a_swap_and_a_narrowing_is_said(chat, messages, doubted):
    assert f"misplaced “{doubted}”" in chat(*messages).warnings[0]


def test_years_of_survival_are_no_age(chat):
    assert "Child" not in chat("10 year patient survival in breast cancer").query


@pytest.mark.parametrize(
    ("message", "action"),
    [
        ("hmm these arent great, show others", "more"),
        ("none of these are relevant, try again", "more"),
        ("tyhle se mi nehodí, ukaž jiné", "more"),
        ("האחרון נראה מעניין, תרחיב", "paper"),
    ],
)
def test_a_remark_about_the_papers_is_no_topic(chat, message, action):
    assert chat(GOUT, message).action == action


def test_a_follow_up_may_be_just_a_denied_filter(chat):
    assert "2018" in chat(GOUT, "nothing before 2018").query
    assert 'NOT "Case Reports"[pt]' in chat("no case reports").query


def test_a_year_that_became_no_filter_is_reported(chat):
    assert "does not apply “2019”" in " ".join(chat("allopurinol for gout, 2019 at best").warnings)
    assert chat("metformin 2000 mg for diabetes").warnings == []


def test_a_year_beside_a_date_filter_and_a_field_tag_are_reported(chat):
    assert "does not apply “2004”" in " ".join(chat("the 2004 tsunami since 2020").warnings)
    assert "does not apply “[ti]”" in " ".join(chat("gout[ti] AND colchicine").warnings)


def test_unknown_words_do_not_end_the_question(chat):
    reply = chat(GOUT, "zorbling to the blax")
    assert reply.question.startswith("allopurinol for gout") and reply.warnings


def test_shorthand_that_czech_shares_does_not_make_a_topic_czech(chat):
    assert chat("neoadjuvant chemo pancreatic cancer").language == "en"
    assert chat("terlipressin for cirrhosis", "resp failure").question.endswith("respiratory failure")


@pytest.mark.parametrize(
    ("messages", "searched"),
    [
        (
            ["baricitinib in rheumatoid arthritis risk of stroke", "and what about cancer"],
            "rheumatoid arthritis",
        ),
        (["nivolumab for melanoma", "only adjuvant therapy"], "nivolumab"),
        (["iron for heart failure", "quality of life", "no rather mortality"], "mortality"),
    ],
)
def test_a_follow_up_keeps_what_it_does_not_replace(chat, messages, searched):
    assert searched in [chat(each) for each in messages][-1].question


def test_naming_a_part_of_the_question_without_changing_it_is_not_passed_over(chat):
    chat("cranberry for cystitis in children")
    assert "may have misplaced" in chat("children away").warnings[0]
