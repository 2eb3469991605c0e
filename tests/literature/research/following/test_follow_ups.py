from dataclasses import replace
from datetime import date

import pytest

from picoline.core.errors import ServiceError, TooLargeError

MIGRAINE = "Does sumatriptan help in migraine?"


def pmids(reply):
    return [each.pmid for each in reply.citations]


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("triptans for migraine", "triptans for migraine"),
        ("Pomáhá sumatriptan při migréně?", "sumatriptan for migraine"),
        ("What should I give a pregnant woman who keeps getting migraines?", "migraines in pregnant woman"),
        ("Does methylphenidate stunt growth?", "methylphenidate: growth"),
        ("Does metformin blunt weight gain?", "metformin: weight gain"),
        ("Je metformin bezpečný v těhotenství podle studií?", "metformin in pregnancy"),
        ("abx for uti in pts over 75", "antibiotics for urinary tract infection in elderly"),
    ],
)
def test_any_question_is_searched_by_its_concepts(chat, message, question):
    reply = chat(message)
    assert (reply.action, reply.question, len(reply.support)) == ("search", question, 5)


@pytest.mark.parametrize(
    ("messages", "question"),
    [
        (["in children?"], "sumatriptan for migraine in children"),
        (["A co u dětí?"], "sumatriptan for migraine in children"),
        (["A jaké jsou studie u dětí?"], "sumatriptan for migraine in children"),
        (["ומה עם ילדים?"], "sumatriptan for migraine in children"),
        (["in children?", "thanks", "and in adults?"], "sumatriptan for migraine in adults"),
        (["in children?", "with epilepsy"], "sumatriptan for migraine in children, epilepsy"),
        (["in children?", "forget the children"], "sumatriptan for migraine"),
        (["does it cause nausea", "and dizziness?"], "sumatriptan for migraine: dizziness"),
        (["nausea", "also dizziness"], "sumatriptan for migraine: nausea and dizziness"),
        (["need for surgery"], "sumatriptan for migraine: surgery"),
        (["is it safe?"], "sumatriptan for migraine: safe"),
        (["rizatriptan instead"], "rizatriptan for migraine"),
        (["or naproxen?"], "naproxen for migraine"),
        (["swap sumatriptan for aspirin"], "aspirin for migraine"),
        (["replace sumatriptan with aspirin"], "aspirin for migraine"),
        (["in children", "in adults rather than children"], "sumatriptan for migraine in adults"),
        (["combined with naproxen"], "sumatriptan and naproxen for migraine"),
        (["vs aspirin"], "sumatriptan versus aspirin for migraine"),
        (["what about for cluster headache"], "sumatriptan for cluster headache"),
        (["in children?", "colchicine for gout"], "colchicine for gout"),
        (["in children?", "studies on stroke"], "stroke"),
        (["Is it safe to give ibuprofen in pregnancy?"], "ibuprofen in pregnancy"),
        (["How is sepsis treated?"], "sepsis"),
        (["léčba deprese"], "depression"),
        (["מה הטיפול בדיכאון"], "depression"),
        (["in children?", "New question: aspirin"], "aspirin"),
        (["in children?", "type 2 diabetes"], "type 2 diabetes"),
    ],
)
def test_a_follow_up_changes_its_own_part_and_the_reply_shows_the_whole(chat, messages, question):
    reply = chat(MIGRAINE, *messages)
    assert reply.question == question
    assert question in reply.summary.splitlines()[0]


def test_filters_hold_until_they_are_lifted_or_the_topic_changes(chat):
    query = chat(MIGRAINE, "rcts only", "2020 onwards", "in children").query
    assert all(part in query for part in ("Randomized Controlled Trial", "2020", "Child", "Sumatriptan"))
    query = chat("any design").query
    assert "[pt]" not in query and "2020" in query
    assert "[dp]" not in chat("colchicine for gout").query


@pytest.mark.parametrize(
    ("message", "lifted"),
    [
        ("any design", "[pt]"),
        ("any study design", "[pt]"),
        ("all types of studies", "[pt]"),
        ("not only RCTs", "[pt]"),
        ("any date", "[dp]"),
        ("any time", "[dp]"),
        ("not only since 2020", "[dp]"),
        ("any journal", "[ta]"),
        ("not only in the Lancet", "[ta]"),
        ("not in 2022", None),
    ],
)
def test_a_filter_is_lifted_alone_and_its_words_are_not_searched(chat, message, lifted):
    reply = chat("RCTs of sumatriptan for migraine in the Lancet since 2020", message)
    assert reply.question == "sumatriptan for migraine"
    assert {tag for tag in ("[pt]", "[dp]", "[ta]") if tag not in reply.query} == {lifted} - {None}


def test_any_kind_of_a_disease_lifts_no_filter_and_loses_no_name(chat):
    reply = chat(MIGRAINE, "RCTs only", "any kind of nausea?")
    assert reply.question == "sumatriptan for migraine: nausea" and "[pt]" in reply.query
    assert "type 2 diabetes" in chat("New question: metformin in any type 2 diabetes").question


@pytest.mark.parametrize("level", ["low haemoglobin", "high creatinine", "raised cholesterol"])
def test_a_substance_at_a_level_describes_the_people(chat, level):
    reply = chat(MIGRAINE, f"with {level}", "rizatriptan instead", "does it cause nausea?")
    assert reply.question == f"rizatriptan for migraine in {level.split()[1]}: nausea"


def test_a_drug_at_a_low_dose_is_still_given(chat):
    assert chat(MIGRAINE, "with low dose aspirin").question == "sumatriptan and aspirin for migraine"


def test_what_was_ruled_out_is_said_for_as_long_as_it_holds(chat):
    reply = chat("statins in adults without diabetes", "and stroke?")
    assert "diabet" not in reply.query and "“without diabetes”" in reply.warnings[0]


@pytest.mark.parametrize("message", ["more", "Další studie", "got any others?", "next five"])
def test_more_gives_the_next_papers(chat, message):
    first, second = chat(MIGRAINE), chat(message)
    assert (second.action, second.query) == ("more", first.query)
    assert [each.citation_num for each in second.citations] == [6, 7, 8, 9, 10]


def test_more_reaches_every_paper_once_and_then_says_so(chat):
    replies = [chat(MIGRAINE), *(chat("more") for _ in range(8))]
    shown = [pmid for reply in replies for pmid in pmids(reply)]
    assert len(shown) == len(set(shown)) == 40
    assert replies[-1].summary.startswith("There are no more papers")


@pytest.mark.parametrize(
    ("message", "numbers"),
    [
        ("tell me about [2]", [2]),
        ("Řekni mi víc o [2]", [2]),
        ("compare [1] and [7]", [1, 7]),
        ("side effects in paper 4", [4]),
        ("7", [7]),
        ("co je ve třetím článku", [8]),
        ("the second one", [7]),
        ("what about the last one?", [10]),
    ],
)
def test_a_number_is_a_citation_and_an_ordinal_a_place_in_the_last_list(chat, message, numbers):
    reply = chat(MIGRAINE, "more", "[3]", message)
    assert (reply.action, [each.citation_num for each in reply.citations]) == ("paper", numbers)
    assert chat("in children").question == "sumatriptan for migraine in children"


@pytest.mark.parametrize(
    "message", ["in type 2 diabetes", "in the third trimester", "over 65", "last 5 years"]
)
def test_other_numbers_point_at_no_paper(chat, message):
    assert chat(MIGRAINE, message).action == "search"


def test_a_paper_that_is_not_there_is_said_to_be_so(chat):
    reply = chat(MIGRAINE, "tell me about [9]")
    assert (reply.action, reply.citations) == ("unclear", [])
    assert "no such paper" in reply.summary


@pytest.mark.parametrize("message", ["and in children?", "A co u dětí?", "more"])
def test_a_follow_up_to_nothing_gets_a_question_back(chat, message):
    chat(MIGRAINE)
    chat.app.research_conversations.clear(chat.project)
    reply = chat(message)
    assert (reply.action, reply.query, reply.summary[-1]) == ("unclear", None, "?")


def test_what_cannot_be_placed_changes_nothing(chat):
    reply = chat(MIGRAINE, "a u žbluňkání?")
    assert reply.action == "unclear" and "sumatriptan for migraine" in reply.summary
    assert chat("in children").question == "sumatriptan for migraine in children"


def test_an_outage_leaves_the_question_as_it_was(chat):
    chat(MIGRAINE)
    chat.pubmed.fail()
    with pytest.raises(ServiceError):
        chat("colchicine for gout")
    chat.pubmed.recover()
    assert chat("in children").question == "sumatriptan for migraine in children"


def test_a_bare_name_goes_on_with_a_warning_today_and_starts_afresh_another_day(chat):
    reply = chat(MIGRAINE, "metformin")
    assert reply.question == "metformin for migraine" and "New question:" in reply.warnings[0]
    chat.app.research = replace(chat.app.research, today=lambda: date(2099, 1, 1))
    assert chat("warfarin").question == "warfarin"


def test_a_message_in_no_language_is_answered_in_the_conversations(chat):
    assert chat("Pomáhá sumatriptan při migréně?", "[2]").language == "cs"
    assert chat("what about children").language == "en"


@pytest.mark.parametrize(
    ("message", "language"),
    [("heparin u covidu", "cs"), ("apixaban v warfarin", "en"), ("pro bnp dyspnoea", "en")],
)
def test_one_small_word_does_not_make_a_topic_czech(chat, message, language):
    assert chat(message).language == language


def test_a_slip_is_mended_aloud_and_an_unknown_name_is_searched_as_typed(chat):
    reply = chat("zorblaximod for ulcerative collitis")
    assert reply.question == "zorblaximod for ulcerative colitis"
    assert "“collitis” as “colitis”" in reply.warnings[0] and "“zorblaximod”" in reply.warnings[1]


def test_a_plan_reads_the_conversation_and_leaves_it_alone(chat):
    chat(MIGRAINE)
    plan = chat.app.research_plan("in children?", None, chat.project)
    assert (plan.research_query, len(chat.pubmed.queries)) == (None, 1)
    assert chat("in children?").query == plan.query


def test_too_many_concepts_are_refused(chat):
    with pytest.raises(TooLargeError, match="40 concepts"):
        chat(", ".join(f"zorba{n}x" for n in range(41)))


@pytest.mark.parametrize(
    "message", ["PMID 101, 102", "Shrň PMID 101, 102 česky", "what do PMID 101 and 102 say?"]
)
def test_every_listed_pmid_is_looked_up(chat, message):
    assert chat.app.research_plan(message).research_query.query_text == "101, 102"
