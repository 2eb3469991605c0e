import pytest

from picoline.core.errors import InputError
from picoline.studied.topics.topic import Topic


def found(topic, text, vocabulary, abbreviations=None):
    return [text[start:end] for start, end in Topic.named(topic, vocabulary).find(text, abbreviations or {})]


@pytest.mark.parametrize(
    ("topic", "text", "words"),
    [
        (
            "dialysis",
            "On haemodialysis or renal replacement therapy",
            ["haemodialysis", "renal replacement therapy"],
        ),
        ("heart failure", "CHF of NYHA class III", ["CHF", "NYHA"]),
        ("cancer", "A second malignancy", ["malignancy"]),
        ("heart attack", "Myocardial infarction", ["Myocardial infarction"]),
        ("inflammatory bowel disease", "Ulcerative colitis", ["Ulcerative colitis"]),
        ("statins", "Takes atorvastatin", ["atorvastatin"]),
        ("hepatitis C", "Hepatitis B or C", ["Hepatitis B or C"]),
        ("history of gout", "Gout flare", ["Gout"]),
        ("gout or asthma", "Asthma", ["Asthma"]),
        ("night shifts", "Works shifts at night", ["shifts at night"]),
        (
            "sleep apnea",
            "Obstructive sleep apnoea (OSA), if OSA is untreated",
            ["Obstructive sleep apnoea", "OSA", "OSA"],
        ),
    ],
)
def test_a_topic_is_found_under_its_other_names(topic, text, words, vocabulary):
    assert found(topic, text, vocabulary) == words


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("diabetes", "Diabetes insipidus"),
        ("diabetes", "Non-diabetic kidney disease, or pre-diabetes"),
        ("type 2 diabetes", "Type 1 diabetes"),
        ("hypertension", "Pulmonary arterial hypertension"),
        ("cancer", "Tumour necrosis factor blockers"),
        ("insulin", "Insulin resistance"),
        ("stroke", "Sunstroke"),
        ("HIV", "Archived hives"),
        ("kidney function", "EGFR-mutant tumours"),
    ],
)
def test_another_word_or_concept_is_not_the_topic(topic, text, vocabulary):
    assert found(topic, text, vocabulary) == []


def test_a_protocols_own_abbreviations_are_followed(vocabulary):
    assert found("dialysis", "On PD", vocabulary, {"PD": "peritoneal dialysis"}) == ["PD"]
    assert found("dialysis", "On PD", vocabulary, {"PD": "progressive disease"}) == []
    assert found("heart attack", "Had MI", vocabulary, {"MI": "motivational interviewing"}) == []


@pytest.mark.parametrize("text", ["", " ? ", "word " * 100])
def test_an_empty_or_endless_topic_is_refused(text, vocabulary):
    with pytest.raises(InputError, match="topic"):
        Topic.named(text, vocabulary)
