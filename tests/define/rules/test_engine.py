import pytest
from hypothesis import given
from hypothesis import strategies as st

from picoline.core.frameworks import all_frameworks
from picoline.define.engine import Value
from tests.define.rules.talking import Talk

LABELLED = "P: adults with diabetes; I: metformin; C: usual care; O: pain"
FIELDS = {"P": "adults with diabetes", "I": "metformin", "C": "usual care", "O": "pain"}


def test_a_question_is_read_and_the_next_field_asked_about():
    talk = Talk("Does metformin help old people with diabetes?")
    assert talk.fields == {"P": "old people with diabetes", "I": "metformin"}
    assert talk.asked == "C"


def test_a_new_question_replaces_the_old():
    talk = Talk(LABELLED, "Does aspirin help women with migraine?")
    assert talk.fields == {"P": "women with migraine", "I": "aspirin"}


@pytest.mark.parametrize(
    "message",
    [
        LABELLED,
        "p: adults with diabetes i: metformin c: usual care o: pain",
        "- **Population:** adults with diabetes\r\n- I: metformin\r\n- C: usual care\r\n- O: pain",
        "P = adults with diabetes, I = metformin, C = usual care, Outcome (O) = pain.",
        "Populace: adults with diabetes\nIntervence: metformin\nSrovnani: usual care\nVýsledek: pain",
        "אוכלוסייה: adults with diabetes\nהתערבות: metformin\nהשוואה: usual care\nתוצא: pain",
    ],
)
def test_labels_are_read_however_they_are_laid_out(message):
    assert Talk(message).values == {key: Value(text) for key, text in FIELDS.items()}


def test_a_label_of_another_framework_is_named_and_joins_no_field():
    talk = Talk("P: adults; T: 12 weeks")
    assert talk.fields == {"P": "adults"}
    assert "12 weeks" in talk.answer.warnings[0]


@pytest.mark.parametrize(
    ("language", "message", "change"),
    [
        ("en", "compared with placebo", {"C": "placebo"}),
        ("en", "and the outcome is HbA1c", {"O": "HbA1c"}),
        ("en", "what about children?", {"P": "children with diabetes"}),
        ("en", "change the outcome to signs and symptoms", {"O": "signs and symptoms"}),
        ("en", "no, I meant insulin", {"I": "insulin"}),
        ("en", "not metformin but insulin", {"I": "insulin"}),
        ("en", "asthma instead of diabetes", {"P": "adults with asthma"}),
        ("en", "versus placebo in terms of falls", {"C": "placebo", "O": "falls"}),
        ("en", "compared to placebo, and outcome: stroke", {"C": "placebo", "O": "stroke"}),
        ("cs", "O: health beliefs", {"O": "health beliefs"}),
        ("cs", "O: time to recovery", {"O": "time to recovery"}),
        ("en", "remove the comparison", {"C": None}),
        ("en", "also add mortality", {"O": "pain and mortality"}),
        ("en", "also add insulin", {"I": "metformin or insulin"}),
        ("en", "Please change the outcome to falls and drop the comparator.", {"O": "falls", "C": None}),
        ("cs", "ve srovnání s placebem", {"C": "placebo"}),
        ("cs", "zmen vysledek na kvalitu zivota", {"O": "quality of life"}),
        ("cs", "ne, myslela jsem inzulin", {"I": "insulin"}),
        ("cs", "inzulin místo metforminu", {"I": "insulin"}),
        ("cs", "odstraň srovnání", {"C": None}),
        ("cs", "a co děti?", {"P": "children with diabetes"}),
        ("he", "בהשוואה לפלצבו", {"C": "placebo"}),
        ("he", "שנה את התוצא לאיכות חיים", {"O": "quality of life"}),
        ("he", "לא מטפורמין אלא אינסולין", {"I": "insulin"}),
        ("he", "הסר את ההשוואה", {"C": None}),
        ("he", "מה לגבי ילדים?", {"P": "children with diabetes"}),
    ],
)
def test_a_follow_up_changes_only_what_it_names(language, message, change):
    talk = Talk(LABELLED, message, language=language)
    assert talk.fields == {key: text for key, text in (FIELDS | change).items() if text}
    assert talk.answer.changed_on_purpose == change.keys()


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("he", ["חולי סוכרת מבוגרים", "מטפורמין", "תמותה מכל סיבה"]),
        ("cs", ["dospělí s diabetem", "metformin", "úmrtnost ze všech příčin"]),
    ],
)
def test_bare_phrases_find_their_fields_in_any_order(language, phrases):
    for order in (phrases, phrases[::-1]):
        talk = Talk(*order, language=language)
        assert talk.fields == {"P": "adults with diabetes", "I": "metformin", "O": "all-cause mortality"}
        assert talk.values["P"].original == phrases[0]


def test_a_bare_answer_fills_the_field_that_was_asked_about():
    talk = Talk("P: adults with diabetes; I: metformin", "insulin", "stroke")
    assert (talk.fields["C"], talk.fields["O"], talk.asked) == ("insulin", "stroke", None)


@pytest.mark.parametrize(("language", "skip"), [("en", "don't know"), ("cs", "nevím"), ("he", "דלג")])
@pytest.mark.parametrize("framework", all_frameworks())
def test_every_field_is_asked_about_once_and_searched_ones_first(framework, language, skip):
    talk, asked = Talk("hello", framework=framework, language=language), []
    for _ in talk.framework.keys:
        asked.append(talk.asked)
        talk.say(skip)
    assert sorted(asked) == sorted(talk.framework.keys)
    assert set(asked[: len(talk.framework.searched)]) == set(talk.framework.searched)
    assert (talk.asked, talk.fields) == (None, {})


@pytest.mark.parametrize(
    "message", ["Hi!", "thanks", "help", "ok", "Dobrý den", "děkuji", "תודה רבה", "עזרה"]
)
def test_small_talk_changes_nothing_and_repeats_the_question(message):
    talk = Talk("P: adults; I: aspirin", message)
    assert (talk.fields, talk.asked, talk.answer.warnings) == ({"P": "adults", "I": "aspirin"}, "C", [])


@pytest.mark.parametrize("answer", ["no treatment", "drop in blood pressure", "change in pain to week 12"])
def test_an_answer_that_sounds_like_a_command_is_still_an_answer(answer):
    talk = Talk("P: adults; I: aspirin", answer)
    assert set(talk.fields.values()) == {"adults", "aspirin", answer}


def test_a_corrected_drug_is_not_taken_for_the_outcome_just_given():
    talk = Talk(LABELLED, "O: falls", "no, I meant ibuprofen")
    assert talk.fields == FIELDS | {"I": "ibuprofen", "O": "falls"}


def test_an_untranslated_word_is_named_with_the_field_it_distorts():
    talk = Talk("Populace: dospělí s žbrblózkou", language="cs")
    assert talk.values == {"P": Value("adults", "dospělí s žbrblózkou", ("žbrblózkou",))}


def test_an_untranslated_value_leaves_the_saved_one():
    talk = Talk(LABELLED, "I: аспирин")
    assert talk.fields == FIELDS
    assert "аспирин" in talk.answer.warnings[0]


@pytest.mark.parametrize("remark", ["what is the weather like?", "sorry, my bleep went off"])
def test_a_remark_is_no_answer_and_the_reply_says_so(remark):
    talk = Talk("P: adults; I: aspirin", remark)
    assert (talk.fields, talk.asked) == ({"P": "adults", "I": "aspirin"}, "C")
    assert "changed nothing" in talk.answer.message


STEERING = (
    "P: not but add only drop undo instead of outcome no vs change to and žbř ללא קשקש jen misto ? {0} , ."
)
WORDS = st.lists(
    st.sampled_from([*STEERING.split(), "\n", "adults", "aspirin", "gout", "pain", "65"]), max_size=8
)


@given(
    st.sampled_from([LABELLED, "hello", "aspirin for gout"]),
    st.sampled_from(list(all_frameworks())),
    WORDS,
    WORDS,
)
def test_any_message_gets_a_reply_and_fields_stay_english(opening, framework, first, second):
    talk = Talk(opening, " ".join(first), " ".join(second), framework=framework)
    assert talk.answer.message
    assert all(text and text.isascii() and "xqx" not in text for text in talk.fields.values())


@pytest.mark.parametrize("people", ["type 2 diabetes", "patients with type 2 diabetes"])
@pytest.mark.parametrize("denial", ["not children", "not in children", "excluding pregnant women"])
def test_a_denial_is_added_to_the_population(people, denial):
    talk = Talk(f"Does metformin reduce mortality in {people}?", denial)
    assert talk.fields["P"] == f"{people}, {denial}"


@pytest.mark.parametrize(
    ("language", "before", "message", "key", "text"),
    [
        ("en", ["placebo"], "need for rescue medication", "O", "need for rescue medication"),
        ("en", ["placebo"], "need for surgery", "O", "need for surgery"),
        ("en", [], "patients on placebo", "C", "patients on placebo"),
        ("en", ["placebo"], "mortality at 30 days", "O", "mortality at 30 days"),
        ("cs", ["placebo"], "úmrtnost do 30 dnů", "O", "30 days"),
        ("he", ["placebo"], "תמותה תוך 30 יום", "O", "30 days"),
        ("en", [], "children aged 6–12", "P", "children aged 6–12 with migraine"),
        ("en", [], "only over 6", "P", "children with migraine, over 6"),
        ("en", ["placebo", "pain"], "second outcome nausea", "O", "pain and nausea"),
        ("en", [], "10 mg", "I", "sumatriptan 10 mg"),
    ],
)
def test_a_reply_goes_to_the_field_asked_about_and_a_refinement_adds(language, before, message, key, text):
    talk = Talk("P: children with migraine; I: sumatriptan", *before, language=language)
    others = {each: held for each, held in talk.fields.items() if each != key}
    assert talk.say(message).warnings == []
    assert talk.fields[key].endswith(text)
    assert talk.fields == others | {key: talk.fields[key]}


@pytest.mark.parametrize(
    ("language", "question", "fields"),
    [
        (
            "en",
            "Should I give apixaban to a patient with atrial fibrillation?",
            {"P": "atrial", "I": "apixaban"},
        ),
        (
            "cs",
            "Pomáhá methylfenidát dětem do 6 let s ADHD?",
            {"P": "6 years with ADHD", "I": "methylphenidate"},
        ),
        (
            "cs",
            "Má smysl podávat antibiotika dětem se zánětem středního ucha?",
            {"P": "otitis", "I": "antibiotics"},
        ),
        ("he", "האם ריטלין פוגע בגדילה של ילדים?", {"P": "children", "I": "methylphenidate", "O": "growth"}),
        ("cs", "Pomáhá solifenacin ženám s urgentní inkontinencí?", {"P": "urge", "I": "solifenacin"}),
        (
            "en",
            "gout allopurinol vs febuxostat, flares",
            {"P": "gout", "I": "allo", "C": "febu", "O": "flares"},
        ),
        (
            "en",
            "warfarin or apixaban in pts w/ AF?",
            {"P": "patients with AF", "I": "warfarin", "C": "apixaban"},
        ),
        ("en", "does aspirin or heparin help in stroke", {"P": "stroke", "I": "aspirin or heparin"}),
    ],
)
def test_a_first_question_fills_its_fields_and_no_others(language, question, fields):
    read = Talk(question, language=language).fields
    assert read.keys() == fields.keys()
    assert all(words in read[key] for key, words in fields.items()), read


FULL = ("ketorolac versus morphine for renal colic", "pain")


def test_a_field_can_be_taken_out():
    assert Talk(*FULL, "hmm take the comparator out").fields.keys() == {"P", "I", "O"}


@pytest.mark.parametrize(
    "command", ["no, morphine is intervention and ketorolac control", "undo whatever happened there"]
)
def test_a_command_that_is_half_understood_is_not_saved_as_a_field(command):
    talk = Talk(*FULL, command)
    assert talk.fields == Talk(*FULL).fields
    assert talk.answer.dialogue.question_back


def test_a_word_with_two_meanings_is_warned_of_in_the_users_language():
    [warning] = Talk("אוכלוסייה: מבוגרים עם סוכרת", language="he").answer.warnings
    assert "אם הכוונה ל־„older adults”" in warning


@pytest.mark.parametrize(
    ("message", "language", "treatment", "outcome"),
    [
        ("Does age affect the efficacy of statins?", "en", "age", "efficacy of statins"),
        ("Ovlivňuje věk účinnost statinů?", "cs", "age", "effectiveness of statins"),
        ("האם גיל משפיע על יעילות סטטינים?", "he", "age", "effectiveness of statins"),
        ("Do NSAIDs blunt the benefit of aspirin?", "en", "NSAIDs", "benefit of aspirin"),
        ("Do checklists improve safety?", "en", "checklists", "safety"),
        ("Does gabapentin reduce the use of opioids?", "en", "gabapentin", "use of opioids"),
    ],
)
def test_a_word_that_frames_a_title_is_the_outcome_after_a_verb(message, language, treatment, outcome):
    assert Talk(message, language=language).fields == {"I": treatment, "O": outcome}
