from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from picoline import InputError, classify_research_query


def classify(message):
    return classify_research_query(message, today=date(2026, 3, 31))


@pytest.mark.parametrize(
    ("message", "topic"),
    [
        ("Jaké jsou nejnovější studie o diabetu typu 2?", "diabetu typu 2"),
        ("najdi 3 clanky o astmatu za posledni 2 roky", "astmatu"),
        ("Co se píše ve výzkumech o dně?", "dně"),
        ("Co je v literatuře o dně?", "dně"),
        ("Co říká literatura o vitaminu k?", "vitaminu k"),
        ("studie o nových antikoagulanciích", "nových antikoagulanciích"),
        ("Existují studie, které srovnávají warfarin a apixaban?", "warfarin a apixaban"),
        ("Find recent papers on ALL in children", "ALL in children"),
        ("type 2 diabetes studies in children", "type 2 diabetes in children"),
        ("Shrň poznatky z výzkumu v oblasti migrény", "migrény"),
        ("vitamin A studies", "vitamin A"),
        ("articles about the waiting list", "waiting list"),
        ("papers on nerve conduction studies", "nerve conduction studies"),
        ("מהם המחקרים האחרונים על סוכרת סוג 2?", "סוכרת סוג 2"),
    ],
)
def test_the_topic_is_left_without_the_wording(message, topic):
    assert classify(message).query_text == topic


@pytest.mark.parametrize(
    "message",
    [
        "",
        " ",
        "Ahoj, jak se máš?",
        "Mám studené ruce",
        "Please review my text",
        "2020",
        "1000000",
        "שלום",
        "PMID 1234567890",
    ],
)
def test_other_messages_are_no_request(message):
    assert classify(message) is None


@pytest.mark.parametrize(
    ("message", "pmids"),
    [
        ("PMID:12345678", "12345678"),
        ("pmid 7", "7"),
        ("12345678", "12345678"),
        ("PMIDs 123456, 7 and 234567", "123456, 7, 234567"),
        ("https://pubmed.ncbi.nlm.nih.gov/31234567/?x=1 a PMID 31234567, 22", "31234567, 22"),
        ("PMID 12345678, 2020", "12345678"),
        ("PMID 12345678, 50000 IU", "12345678"),
        ("PMID 1234567890123 and PMID 55", "55"),
        ("הצג את ה-PMID 123456 ו-234567", "123456, 234567"),
    ],
)
def test_pmids_are_read_whole(message, pmids):
    query = classify(message)
    assert (query.query_type, query.query_text) == ("pmid_lookup", pmids)


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("za poslední 2 roky", "2024-03-31", "2026-03-31"),
        ("za posledních pět let", "2021-03-31", "2026-03-31"),
        ("za posledního půl roku", "2025-09-30", "2026-03-31"),
        ("od roku 2023", "2023-01-01", "2026-03-31"),
        ("v roce 2021", "2021-01-01", "2021-12-31"),
        ("z loňského roku", "2025-01-01", "2025-12-31"),
        ("mezi lety 2018 a 2022", "2018-01-01", "2022-12-31"),
        ("2022–2018", "2018-01-01", "2022-12-31"),
        ("since March 2020", "2020-03-01", "2026-03-31"),
        ("since 2030", "2030-01-01", "2030-12-31"),
        ("in the last 6 months", "2025-09-30", "2026-03-31"),
        ("last 99999 years", "1800-01-01", "2026-03-31"),
        ("after 2018 and before 2022", "2019-01-01", "2021-12-31"),
        ("in 2019 or 2020", "2019-01-01", "2020-12-31"),
        ("v roce 2019 nebo 2021", "2019-01-01", "2021-12-31"),
        ("2020 or after", "2020-01-01", "2026-03-31"),
        ("before 2010 or after 2020", "1800-01-01", "2026-03-31"),
        ("מאז 2020", "2020-01-01", "2026-03-31"),
        ("ב-5 השנים האחרונות", "2021-03-31", "2026-03-31"),
        ("מהשנתיים האחרונות", "2024-03-31", "2026-03-31"),
    ],
)
def test_dates_become_a_range(words, start, end):
    query = classify(f"studies on asthma {words}")
    assert (query.query_text, query.filters.date_range) == ("asthma", (start, end))


@pytest.mark.parametrize(
    "topic",
    [
        "vitamin D from 2000 IU",
        "care in the last year of life",
        "coronavirus disease 2019",
        "pain in 2000 women",
    ],
)
def test_numbers_and_times_of_a_topic_are_no_filter(topic):
    query = classify(f"studies on {topic}")
    assert (query.query_text, query.filters.date_range) == (topic, None)


def test_a_day_that_does_not_exist_is_refused():
    with pytest.raises(InputError, match="2023-02-30"):
        classify("studies on gout since 2023-02-30")


@pytest.mark.parametrize(
    ("message", "filters"),
    [
        ("klinické studie o dně", {"article_type": ["clinical_trial"]}),
        ("phase 3 trials of aspirin", {"article_type": ["clinical_trial_phase_3"]}),
        (
            "systematic reviews and meta-analyses of gout",
            {"article_type": ["systematic_review", "meta_analysis"]},
        ),
        ("přehledové články o dně z Lancetu", {"article_type": ["review"], "journal": "Lancet"}),
        ("studie o dně v časopise Vnitřní lékařství", {"journal": "Vnitřní lékařství"}),
        ("papers on gout in JAMA Cardiology, max 3", {"journal": "JAMA Cardiology", "max_results": 3}),
        ("studies of lead in blood", {}),
        ("diabetes type 2 studies", {}),
        ("Najdi tři nejnovější studie o dně", {"max_results": 3, "latest": True}),
        ("find 25 papers on gout", {"max_results": 10}),
        ("חפש 3 מאמרים על אסתמה", {"max_results": 3}),
    ],
)
def test_filters(message, filters):
    assert classify(message).filters.model_dump(exclude_defaults=True) == filters


WORDS = 'studie pmid 0 7 2020 - od last poslední roky in journal časopise " ( ) İ ß ² ٣ על max a , Lancet'


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=9))
def test_any_text_gives_none_or_a_query_with_words(words):
    query = classify(" ".join(words))
    assert query is None or query.query_text.strip()
