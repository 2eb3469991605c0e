"""What a librarian would check first: every concept is there, rightly joined, with nothing foreign."""

import re

import pytest

from picoline.language.folding import key
from picoline.language.thesaurus import entries
from picoline.language.translation import Translators
from picoline.search.builder.builder import QueryBuilder
from picoline.search.builder.field_terms import read_units
from picoline.search.syntax.render import render
from picoline.search.syntax.tree import And, Ref
from tests.define.rules.talking import mesh

builder = QueryBuilder(mesh(), Translators(mesh()))


def outline(built):
    """The search with each concept's line as its name: "(a | b) & c"."""

    def written(node, top=False):
        if isinstance(node, Ref):
            line = built.strategy.lines[node.line - 1]
            return line.label.partition(": ")[2] or written(line.node, top)
        joined = (" & " if isinstance(node, And) else " | ").join(sorted(map(written, node.operands)))
        return joined if top else f"({joined})"

    return written(Ref(len(built.strategy.lines)), top=True)


def query(**fields):
    return render(builder.build("PICO", fields).strategy).query


QUESTIONS = {
    "Does vitamin D prevent falls in older people?": "falls & older people & vitamin D",
    "Are DOACs safer than warfarin in AF patients with CKD?": "AF & CKD & DOACs",
    "Is sertraline safe in pregnant women with depression?": "depression & pregnant women & sertraline",
    "What are the experiences of nurses caring for dying patients in nursing homes?": (
        "dying & experiences & nurses & nursing homes"
    ),
    "Does bariatric surgery lead to remission of type 2 diabetes?": "bariatric surgery & type 2 diabetes",
    "How accurate is Xpert MTB/RIF for tuberculosis?": "Xpert MTB RIF & tuberculosis",
    "Is sacubitril/valsartan effective in heart failure?": "heart failure & sacubitril & valsartan",
    "Can salivary cortisol diagnose Cushing syndrome?": "(cortisol & salivary) & Cushing syndrome",
    "What barriers do rural patients face in using telehealth?": "barriers & rural & telehealth",
    "Does prone positioning improve survival in ARDS?": "ARDS & prone positioning",
    "Do triptans give pain freedom in acute migraine?": "migraine & triptans",
    "Do fluoroquinolones cause aortic aneurysm or dissection?": (
        "(aortic aneurysm | aortic dissection) & fluoroquinolones"
    ),
    "Does night shift work increase the risk of breast cancer in women?": "breast cancer & night shift work",
    "Is the Ottawa ankle rule accurate for excluding fractures in children?": (
        "Ottawa ankle rule & children & fractures"
    ),
    "Does yoga reduce delirium after prostatectomy?": "delirium & prostatectomy & yoga",
    "What do stroke survivors and their carers think about telerehabilitation?": (
        "stroke & telerehabilitation & think about"
    ),
    "Does yoga reduce incontinence after radical prostatectomy?": "incontinence & prostatectomy & yoga",
    "How accurate is MRI for occult lunate fractures?": "(fractures & lunate) & MRI",
    "How accurate is CT of the chest for pneumonia?": "CT & pneumonia",
    "How accurate is head CT for stroke?": "CT & stroke",
    "How accurate is renal scintigraphy for detecting pyelonephritis?": "pyelonephritis & scintigraphy",
    "How well does artificial intelligence detect melanoma from smartphone photographs?": (
        "artificial intelligence & melanoma"
    ),
    "What are prisoners' views on accessing dental care?": "(accessing | views) & dental care & prisoners",
    "What barriers do nurses face to deprescribing in older adults?": "barriers & deprescribing & nurses",
    "Why do nurses refuse influenza vaccination?": "(influenza vaccination & refuse) & Why do & nurses",
    "Why do women decline cervical screening?": "(cervical screening & decline) & Why do",
    "What stops prisoners from accessing dental care?": "(What stops | accessing) & dental care & prisoners",
    "How accurate is skin biopsy for diagnosing sarcoidosis?": "(biopsy & skin) & sarcoidosis",
    "Is pembrolizumab plus chemotherapy better than chemotherapy for melanoma?": (
        "chemotherapy & melanoma & pembrolizumab"
    ),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_concept_is_a_block(question):
    assert outline(builder.from_question(question)) == QUESTIONS[question]


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_word_is_in_a_block_or_named_as_left_out(question):
    built = builder.from_question(question)
    named = key(" ".join([outline(built), *re.findall("“(.*?)”", " ".join(built.warnings))])).split()
    words = [unit.text for unit in read_units(question, mesh()) if unit.kind not in ("grammar", "or", "and")]
    assert [word for word in key(" ".join(words)).split() if word not in named] == []


@pytest.mark.parametrize(
    ("fields", "blocks"),
    [
        ({"P": "type 2 diabetes and chronic kidney disease"}, "chronic kidney disease & type 2 diabetes"),
        ({"P": "type 1 and type 2 diabetes"}, "type 1 diabetes | type 2 diabetes"),
        ({"P": "asthma, gout and psoriasis"}, "asthma | gout | psoriasis"),
        ({"I": "aspirin and clopidogrel"}, "aspirin & clopidogrel"),
        ({"I": "aspirin and clopidogrel", "C": "each other"}, "aspirin | clopidogrel"),
        ({"P": "gout", "I": "colchicine", "O": "pain, flares, mortality"}, "colchicine & gout"),
        (
            {"P": "gout", "I": "colchicine", "O": "myocardial infarction"},
            "colchicine & gout & myocardial infarction",
        ),
        ({"P": "sepsis", "I": "PCR", "O": "detection of bacteremia"}, "PCR & bacteremia"),
        ({"P": "stroke", "I": "MMSE", "O": "detection of dementia"}, "MMSE & dementia & stroke"),
        ({"P": "asthma", "I": "inhaled steroids"}, "(inhaled & steroids) & asthma"),
        ({"P": "acne", "I": "topical treatments"}, "acne & topical"),
    ],
)
def test_fields_are_joined_as_they_are_meant(fields, blocks):
    assert outline(builder.build("PICO", fields)) == blocks


def test_the_words_that_ask_a_question_are_not_searched():
    assert "why do" not in render(builder.from_question("Why do nurses smoke?").strategy).query


def test_outcomes_joined_by_and_are_alternatives_with_a_warning():
    warnings = builder.from_question("Does coffee cause gout and asthma?").warnings
    assert any(each.startswith("Any one of “gout”, “asthma” is enough") for each in warnings)


def test_and_is_never_read_as_or_in_silence():
    warnings = builder.build("PICO", {"I": "aspirin and clopidogrel", "C": "each other"}).warnings
    assert any(each.startswith("Any one of “aspirin”, “clopidogrel” is enough") for each in warnings)


@pytest.mark.parametrize(
    ("fields", "word", "reason"),
    [
        ({"P": "gout", "I": "apixaban", "C": "warfarin"}, "warfarin", "comparator"),
        ({"P": "gout", "I": "apixaban", "O": "mortality"}, "mortality", "outcomes"),
        ({"P": "gout in primary care", "I": "apixaban"}, "primary care", "setting"),
        ({"P": "gout", "I": "yoga", "O": "adherence to allopurinol"}, "allopurinol", "one more block"),
        ({"P": "gout", "I": "long-term colchicine"}, "long term", "timing"),
        ({"I": "troponin", "O": "diagnosis of myocarditis, sensitivity"}, "sensitivity", "accuracy"),
        ({"P": "gout without asthma"}, "without asthma", "rules it out"),
        (
            {"P": "chest pain", "I": "troponin", "O": "diagnosis of myocarditis"},
            "chest pain",
            "studies of a test",
        ),
    ],
)
def test_a_word_is_left_out_for_its_own_reason(fields, word, reason):
    [warning] = [each for each in builder.build("PICO", fields).warnings if f"“{word}”" in each]
    assert reason in warning


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("inguinal hernia", '"Hernia, Inguinal"[mh]', "encephalocel"),
        ("hernia", '"Hernia"[mh]', "encephalocel"),
        ("fluoride varnish", "varnish", "dawn mist"),
        ("fluoride", '"Fluorides"[mh]', "dawn mist"),
        ("diabetic macular oedema", '"Macular Edema"[mh]', "retina*"),
        ("type 2 diabetes", "T2DM", " diabet*[tiab]"),
        ("laparoscopic", '"Laparoscopy"[mh]', "Robot"),
        ("thoracoscopic", '"Thoracoscopy"[mh]', "Laparoscop"),
        ("text message reminders", '"Text Messaging"[mh]', " AND "),
        ("pain freedom", "pain", '"Freedom"[mh]'),
        ("knee osteoarthritis", "gonarthros", "cartilage"),
        ("pain", '"Pain"[mh]', "osteoarthrit"),
        ("obesity", '"Obesity"[mh]', "Weight Loss"),
        ("tobacco smoking", "smoker*", " AND "),
        ("hip replacement", "(hip[tiab] OR hips[tiab]) AND", "knee"),
        ("influenza vaccine", "AND (vaccin*", "Influenza, Human"),
        ("meniscal lesions", "menisc*", "labr"),
        ("galactomannan", "galactomannan", "platelia"),
        ("beta blockers", '"Propranolol"[mh]', "Placebo"),
    ],
)
def test_a_block_holds_its_own_terms_and_no_others(text, wanted, unwanted):
    assert wanted in query(I=text)
    assert unwanted not in query(I=text)


def test_every_heading_of_the_thesaurus_is_in_mesh_by_that_name():
    headings = {heading for entry in entries().values() for heading in entry.headings}
    assert [name for name in headings if [c.heading for c in mesh().lookup(name)[:1]] != [name]] == []


@pytest.mark.parametrize("written", ["drop out", "drop-out"])
def test_a_compound_written_apart_keeps_its_particle_and_is_also_searched_closed(written):
    searched = query(P="nursing students", I=written)
    assert '"drop out"[tiab]' in searched and "dropout*[tiab]" in searched
    assert "drops[tiab]" not in searched
