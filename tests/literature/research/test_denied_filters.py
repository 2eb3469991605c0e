import re
from datetime import date

import pytest

from picoline.literature.research.following.question import Question
from picoline.literature.research.planning import Planner
from picoline.wiring import App

TODAY = date(2026, 3, 31)


@pytest.fixture(scope="module")
def plan():
    app = App()
    planner = Planner(app.translators, app.concepts, app.clinical, None)

    def beyond_asthma(message):
        made = planner.plan(message, Question(), "en", TODAY)
        rest, found = re.subn(r'\("Asthma"\[mh\][^()]*\)', "", made.search.query)
        assert found == 1
        return re.sub(r'[()"]|/\d\d', "", rest).strip(), made.warnings

    return beyond_asthma


@pytest.mark.parametrize(
    ("message", "query"),
    [
        ("asthma studies excluding case reports", "NOT Case Reports[pt]"),
        ("studies of asthma, not reviews", "NOT Review[pt]"),
        ("asthma studies, reviews excluded", "NOT Review[pt]"),
        ("studies other than reviews on asthma", "NOT Review[pt]"),
        ("asthma studies, neither reviews nor case reports", "NOT Review[pt] OR Case Reports[pt]"),
        ("studie o astmatu, ne kazuistiky", "NOT Case Reports[pt]"),
        ("studie o astmatu bez kazuistik a metaanalýz", "NOT Case Reports[pt] OR Meta-Analysis[pt]"),
        ("studie o astmatu, nechci žádné kazuistiky", "NOT Case Reports[pt]"),
        ("מחקרים על אסתמה ללא סקירות", "NOT Review[pt]"),
        ("מחקרים על אסתמה חוץ מסקירות ותיאורי מקרה", "NOT Review[pt] OR Case Reports[pt]"),
        ("asthma studies not in the Lancet", "NOT Lancet[ta]"),
        ("studie o astmatu, ale ne v Lancetu", "NOT Lancet[ta]"),
        ("asthma studies not in the Lancet but in JAMA", "NOT Lancet[ta] AND JAMA[ta]"),
        ("asthma studies not in the Lancet or JAMA", "NOT Lancet[ta] OR JAMA[ta]"),
        ("asthma studies not before 2020", "AND 2020:2026[dp]"),
        ("asthma studies no later than 2020", "AND 1800:2020[dp]"),
        ("asthma studies since 2015 but not after 2020", "AND 2015:2020[dp]"),
        ("studie o astmatu ne starší než 2020", "AND 2020:2026[dp]"),
        ("מחקרים על אסתמה לא לפני 2020", "AND 2020:2026[dp]"),
        ("asthma studies since 2020, not reviews", "NOT Review[pt] AND 2020:2026[dp]"),
    ],
)
def test_a_plainly_denied_filter_is_turned_round(plan, message, query):
    assert plan(message) == (query, [])


@pytest.mark.parametrize(
    ("message", "query", "told"),
    [
        ("asthma studies not in 2020", "", "not in 2020"),
        ("asthma studies not from 2020", "", "not from 2020"),
        ("asthma studies, not the latest", "", "not the latest"),
        ("asthma studies, not reviews of surgery", "", "not reviews of surgery"),
        ("asthma studies excluding children and case reports", "", "case reports"),
        ("asthma studies not excluding reviews", "", "excluding reviews"),
        ("asthma studies, no reviews except systematic reviews", "", "no reviews"),
        ("Are there no RCTs of asthma?", "", "no RCTs"),
        ("non-randomized trials of asthma", "", "non-randomized trials"),
        ("asthma studies excluding reviews, case reports", "NOT Review[pt]", "case reports"),
        ("asthma studies excluding reviews since 2020", "NOT Review[pt]", "since 2020"),
        ("systematic reviews of asthma, not narrative reviews", "AND Systematic Review[pt]", "narrative"),
        ("asthma studies, no reviews, only meta-analyses", "AND Meta-Analysis[pt]", "no reviews"),
        ("asthma studies not by Smith", "", "not by Smith"),
        ("asthma studies not in English", "", "not in English"),
        ("asthma studies not in mice", "", "not in mice"),
        ("studies of asthma without eczema since 2020", "AND 2020:2026[dp]", "without eczema"),
        ("studies of asthma but not in children", "", "not in children"),
        ("studie o astmatu, ale ne u dětí", "", "not in children"),
        ("מחקרים על אסתמה אבל לא בילדים", "", "not in children"),
    ],
)
def test_any_other_denial_is_left_out_and_told(plan, message, query, told):
    rest, warnings = plan(message)
    assert rest == query
    assert any(told in warning and "does not apply" in warning for warning in warnings)


@pytest.mark.parametrize(
    "message",
    [
        "asthma studies, not only RCTs",
        "not just RCTs or reviews on asthma",
        "not only RCTs but also cohort studies on asthma",
        "asthma studies, not limited to RCTs",
        "asthma studies, not only in the Lancet",
        "asthma studies, not only since 2020",
        "studie o astmatu, nejen randomizované studie",
        "מחקרים על אסתמה, לא רק ניסויים אקראיים",
    ],
)
def test_what_follows_not_only_is_neither_required_nor_excluded(plan, message):
    query, warnings = plan(message)
    assert query == ""
    assert any("does not apply" in warning for warning in warnings)


@pytest.mark.parametrize(
    "message",
    [
        "not only RCTs but also case reports on asthma",
        "nejen randomizované studie, ale i kazuistiky o astmatu",
    ],
)
def test_not_only_one_kind_but_also_another_asks_for_either(plan, message):
    assert plan(message)[0] == "AND Randomized Controlled Trial[pt] OR Case Reports[pt]"


@pytest.mark.parametrize(
    ("message", "query"),
    [
        ("asthma in the Lancet or JAMA", "Lancet[ta] OR JAMA[ta]"),
        ("asthma studies in the Lancet and the BMJ", "Lancet[ta] OR BMJ[ta]"),
        (
            "studies in JAMA Pediatrics, Lancet or in BMJ on asthma",
            "JAMA Pediatrics[ta] OR Lancet[ta] OR BMJ[ta]",
        ),
        ("studie o astmatu v Lancetu nebo v BMJ", "Lancet[ta] OR BMJ[ta]"),
    ],
)
def test_each_of_several_journals_will_do(plan, message, query):
    assert plan(message) == (f"AND {query}", [])
