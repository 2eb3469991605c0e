import pytest

from picoline.language.meanings import other_meanings
from picoline.wiring import App


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("נפילות בחולים מבוגרים", "older adults"),
        ("לחץ בעבודה", "stress"),
        ("סיבוכים אחרי הפלה", "induced abortion"),
        ("התקף אצל ילדים", "seizure"),
        ("התקפים אצל ילדים", "seizures"),
        ("כאב בירך", "thigh"),
        ("כאב ביד", "arm"),
        ("כיב ברגל", "foot"),
        ("מרפאת כאב", "clinic"),
        ("krvácení po potratu", "miscarriage"),
        ("zánět čípku", "cervix"),
        ("léčba angíny", "angina pectoris"),
        ("záchvaty u dětí", "seizure"),
        ("tlak u starších", "blood pressure"),
        ("zlomenina ruky", "arm"),
        ("bolest nohy", "foot"),
        ("מבוגרים מעל גיל 65", None),
        ("angína u dětí", None),
        ("samovolný potrat", None),
        ("leg pain in adults", None),
    ],
)
def test_the_meaning_that_was_not_taken_is_named(text, other):
    warnings = other_meanings(App().translators.to_english(text, "cs"))
    assert [f"“{other}”" in each for each in warnings] == [True] * bool(other)


def test_a_search_from_the_question_says_so():
    built = App().strategy_builder.from_question("האם מטפורמין עוזר למבוגרים עם סוכרת?")
    assert any("“older adults”" in each for each in built.warnings)
