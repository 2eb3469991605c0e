import pytest
from hypothesis import given
from hypothesis import strategies as st

from picoline.core.frameworks import all_frameworks, framework_named
from picoline.questions import read_question, role_of

TYPED = {
    "metformin and diabetes": "P diabetes|I metformin",
    "metformin and neuropathy": "I metformin|O neuropathy",
    "does metformin help old people with diabetes?": "P old people with diabetes|I metformin",
    "is ibuprofen better than paracetamol for migraine": "P migraine|I ibuprofen|C paracetamol",
    "in children with asthma, budesonide versus placebo for pain": (
        "P children with asthma|I budesonide|C placebo|O pain"
    ),
    "Hi! I work with stroke survivors. Would mirror therapy improve arm function? Thanks": (
        "P stroke survivors|I mirror therapy|O arm function"
    ),
    "I want to study whether yoga lowers blood pressure in older adults. Compared to usual care.": (
        "P older adults|I yoga|C usual care|O blood pressure"
    ),
    "should pregnant women take aspirin to prevent preeclampsia": "P pregnant women|I aspirin|O preeclampsia",
    "Does aspirin reduce the incidence of stroke in gout?": "P gout|I aspirin|O stroke",
    "antibiotics for otitis media in children": "P otitis media in children|I antibiotics",
    "What is the best treatment for acne in teenagers?": "P acne in teenagers",
    "does exercise reduce falls in adults over 65 years living in nursing homes": (
        "P adults over 65 years living in nursing homes|I exercise|O falls"
    ),
    "side effects of metformin in women": "P women|I metformin|O side effects",
}
NEGATED = {
    "antibiotics in sepsis excluding appendicitis": "P sepsis excluding appendicitis|I antibiotics",
    "drugs other than aspirin for gout": "P gout|I drugs other than aspirin",
    "aspirin in adults without diabetes": "P adults without diabetes|I aspirin",
    "aspirin in adults who do not have diabetes": "P adults who do not have diabetes|I aspirin",
    "aspirin in adults not taking warfarin": "P adults not taking warfarin|I aspirin",
    "stroke in adults not taking warfarin": "P adults not taking warfarin|O stroke",
    "aspirin versus no aspirin for gout": "P gout|I aspirin|C no aspirin",
}
TITLES = {
    "Yoga for anxious and obese teenagers": "P anxious and obese teenagers|I Yoga",
    "Coaching through video calls for smokers": "P smokers|I Coaching through video calls",
    "Diets rich in fibre for gout": "P gout|I Diets rich in fibre",
    "Aspirin in men undergoing surgery for cancer": "P men undergoing surgery for cancer|I Aspirin",
    "Long-term effects of tai chi on balance in women with gout: a 24-month randomised trial": (
        "P women with gout|I tai chi|O balance"
    ),
    "Warfarin versus apixaban for atrial fibrillation": "P atrial fibrillation|I Warfarin|C apixaban",
    "Aspirin for preventing stroke in older men": "P older men|I Aspirin|O stroke",
    "Comparison of ibuprofen and paracetamol in teenagers with migraine": (
        "P teenagers with migraine|I ibuprofen|C paracetamol"
    ),
    "Survival in men with sepsis treated with antibiotics": "P men with sepsis|I antibiotics|O Survival",
}
WORD_BY_WORD = {
    "helps reiki in migraine": "P migraine|I reiki",
    "reduces metformin mortality in adults with diabetes?": "P adults with diabetes|I metformin|O mortality",
    "does metformin reduces mortality among adults": "P adults|I metformin|O mortality",
    "what is effect metformin on mortality in diabetes": "P diabetes|I metformin|O mortality",
    "metformin treatment diabetes": "P diabetes|I metformin treatment",
    "helps acupuncture in lower back pain": "P lower back pain|I acupuncture",
    "reduces cardiovascular mortality": "O cardiovascular mortality",
}
BY_FRAMEWORK = [
    ("CoCoPop", "what is the prevalence of depression after stroke", "C depression|P stroke"),
    (
        "PICOT",
        "In adults with asthma, does budesonide compared with placebo reduce flares over 6 months?",
        "P adults with asthma|I budesonide|C placebo|O flares|T 6 months",
    ),
    (
        "PICOS",
        "randomised controlled trials of aspirin for gout",
        "P gout|I aspirin|S randomised controlled trials",
    ),
    (
        "CoCoPop",
        "what is the prevalence of depression among students in Brazil",
        "C depression|Cx Brazil|P students",
    ),
    (
        "PIRD",
        "how accurate is ultrasound compared with CT for diagnosing appendicitis in children",
        "P children|I ultrasound|R CT|D appendicitis",
    ),
    (
        "PICo",
        "what are nurses' experiences of moral distress in hospitals?",
        "P nurses|I moral distress|C hospitals",
    ),
    (
        "PEO",
        "association between air pollution and asthma in children",
        "P children|E air pollution|O asthma",
    ),
    (
        "PECO",
        "Does exposure to solvents increase the risk of dementia in workers?",
        "P workers|E exposure to solvents|O dementia",
    ),
    ("PFO", "does troponin predict mortality in sepsis", "P sepsis|F troponin|O mortality"),
    (
        "PCC",
        "What is known about telehealth for adults in rural areas?",
        "P adults|C telehealth|Cx rural areas",
    ),
    (
        "CIMO",
        "How does peer support improve recovery in hospitals through belonging?",
        "C hospitals|I peer support|M belonging|O recovery",
    ),
    (
        "BeHEMoTh",
        "Which theories explain adherence in people with asthma, excluding statistical models?",
        "B adherence|H people with asthma|E statistical models|M theories",
    ),
    (
        "ECLIPSE",
        "a discharge service led by nurses for stroke patients in the UK",
        "C stroke patients|L UK|P nurses|S discharge service",
    ),
]


def read(text, vocabulary, name="PICO"):
    fields = read_question(text, framework_named(name), vocabulary)
    return "|".join(f"{key} {'; '.join(text[a:b] for a, b in spans)}" for key, spans in fields.items())


@pytest.mark.parametrize(("text", "fields"), (TYPED | TITLES | WORD_BY_WORD).items())
def test_a_question_is_read_into_its_fields(text, fields, vocabulary):
    assert read(text, vocabulary) == fields


@pytest.mark.parametrize(("text", "fields"), NEGATED.items())
def test_a_negation_stays_with_what_it_denies(text, fields, vocabulary):
    assert read(text, vocabulary) == fields


@pytest.mark.parametrize(("name", "text", "fields"), BY_FRAMEWORK)
def test_each_framework_gets_its_own_fields(name, text, fields, vocabulary):
    assert read(text, vocabulary, name) == fields


@pytest.mark.parametrize("name", all_frameworks())
def test_every_framework_finds_the_treatment_or_the_people(name, vocabulary):
    found = read("does metformin reduce mortality in adults with diabetes?", vocabulary, name)
    assert "metformin" in found or "adults with diabetes" in found


@pytest.mark.parametrize(
    "text",
    ["", "?!", "hello, how are you", "thanks, that is great", "can you help me?", "the weather in Paris"],
)
def test_chatter_yields_nothing(text, vocabulary):
    assert read(text, vocabulary) == ""


_PIECES = (
    "does metformin reduce lower in adults with asthma , . : versus effect of for and between "
    "a the trial taking over 6 months on to prevalence experiences hospital mortality "
    "(P) ' comparing is who İ placebo after"
)


@given(
    st.lists(st.sampled_from(_PIECES.split())).map(" ".join) | st.text(),
    st.sampled_from(list(all_frameworks())),
)
def test_spans_are_ordered_pieces_of_any_text(vocabulary, text, name):
    for spans in read_question(text, framework_named(name), vocabulary).values():
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(text[start:end].strip() == text[start:end] != "" for start, end in spans)


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("metformin", "intervention"),
        ("madeupumab", "intervention"),
        ("asthma", "population"),
        ("adults over 65 years", "population"),
        ("all-cause mortality", "outcome"),
        ("quality of life", "outcome"),
        ("placebo", "comparison"),
        ("no aspirin", "comparison"),
        ("6 months", "time"),
        ("RCTs", "design"),
        ("primary care", "setting"),
        ("thanks", None),
    ],
)
def test_a_bare_phrase_has_a_likely_role(text, role, vocabulary):
    assert role_of(text, vocabulary) == role
