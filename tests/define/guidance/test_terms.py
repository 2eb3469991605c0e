import pytest

from picoline.core.frameworks import framework_named
from picoline.define.guidance.terms import mesh_suggestions, vague_terms
from picoline.language.concepts import Concepts
from tests.define.rules.talking import mesh

PICO = framework_named("PICO")


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("old people with diabetes", ["Aged", "Diabetes Mellitus"]),
        ("patients with type 2 diabetes", ["Diabetes Mellitus, Type 2"]),
        ("children aged 6 to 12", ["Child"]),
        ("risk of falls", ["Accidental Falls"]),
        ("improvement", []),
        ("gout, not children", ["Gout"]),
        ("migraine without aura", ["Migraine without Aura"]),
    ],
)
def test_headings_are_those_that_the_words_name(text, headings):
    found = mesh_suggestions({"P": text}, Concepts(mesh()))["P"]
    assert [each.heading for each in found] == headings
    assert all(each.matched in text and each.trees for each in found)


@pytest.mark.parametrize(
    ("key", "text", "choice"),
    [
        ("P", "the elderly", "65"),
        ("P", "old people with gout", "65"),
        ("P", "cancer patients", "breast cancer"),
        ("P", "adults with diabetes", "type 2 diabetes"),
        ("I", "treatment", "a named drug"),
        ("O", "clinical improvement", "quality of life"),
    ],
)
@pytest.mark.parametrize("language", ["en", "cs", "he"])
def test_a_vague_term_gets_narrower_choices(key, text, choice, language):
    [warning] = vague_terms({key: text}, PICO, language, mesh())
    assert choice in warning


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("P", "elderly (65+)"),
        ("P", "gout, not children"),
        ("P", "children aged 6 to 12"),
        ("P", "women with breast cancer"),
        ("P", "adults with diabetes mellitus, type 2"),
        ("I", "treatment with insulin"),
        ("C", "no treatment"),
        ("O", "improvement in HbA1c"),
    ],
)
def test_a_qualified_term_is_left_alone(key, text):
    assert vague_terms({key: text}, PICO, "en", mesh()) == []
