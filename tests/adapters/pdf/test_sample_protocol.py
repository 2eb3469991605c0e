import pytest

from picoline.adapters.pdf import PyMuPdfReader
from picoline.adapters.pdf.sample_protocol import sample_protocol
from picoline.criteria.intake.description import describe


@pytest.fixture(scope="module")
def sample():
    return sample_protocol()


def test_the_sample_is_the_same_every_time(sample):
    assert sample_protocol() == sample


def test_the_sample_says_on_every_page_that_it_is_fictional(sample):
    with PyMuPdfReader().open(sample) as document:
        assert ["Fictional sample" in text for text in document.overview().texts] == [True] * 12


def test_the_sample_has_signs_exponents_and_an_item_across_a_page_break(sample):
    with PyMuPdfReader().open(sample) as document:
        first, second = ([line.text for line in document.read(number).lines] for number in (7, 8))
    assert "a. Absolute neutrophil count ≥ 1.5 × 10⁹/L" in first
    assert any(text.endswith("where it has needed") for text in first)
    assert any(text.startswith("immunosuppressive treatment") for text in second)


def test_the_sample_describes_itself(sample):
    with PyMuPdfReader().open(sample) as document:
        description = describe(document)
    assert description.nct is None
    assert description.summary == (
        "A Phase 2, Randomized, Double-blind, Placebo-controlled Study of Fictagliptin in Adults with "
        "Type 2 Diabetes and Chronic Kidney Disease. "
        "To evaluate the effect of fictagliptin compared with placebo on "
        "albuminuria after 24 weeks of treatment "
        "in adults with type 2 diabetes and chronic kidney disease."
    )
