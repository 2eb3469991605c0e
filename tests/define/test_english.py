import pytest

from picoline.define.engine import Value
from picoline.define.english import in_english
from picoline.wiring import App


@pytest.mark.parametrize(
    "text",
    [
        "de novo kidney recipients",
        "adults undergoing H. pylori testing",
        "Ménière's disease",
        "β-blockers 5 µg",
    ],
)
def test_english_with_latin_words_or_signs_stays_as_it_is(text):
    assert in_english(Value(text), App().translators) == Value(text)


@pytest.mark.parametrize("text", ["děti s astmatem", "deti s astmatem"])
def test_czech_is_translated_with_or_without_diacritics(text):
    assert in_english(Value(text), App().translators) == Value("children with asthma", text)


@pytest.mark.parametrize("text", ["pacienti s brbláním", "взрослые", "糖尿病"])
def test_what_cannot_be_translated_whole_is_refused(text):
    assert in_english(Value(text), App().translators) is None
