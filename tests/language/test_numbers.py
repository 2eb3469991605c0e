import pytest

from picoline.language.quantities import numbers_in


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("1,500 or 1,5", {1500, 1.5}),
        ("100 000", {100_000}),
        ("twenty-one or one hundred and five", {21, 105}),
        ("class III or IV", {3, 4}),
        ("below −2.5", {-2.5}),
        ("10⁵ copies", {100_000}),
        ("above the ULN", {1}),
    ],
)
def test_every_spelling_is_a_stated_number(text, stated):
    assert stated <= numbers_in(text)


@pytest.mark.parametrize(
    ("text", "stated"), [("18-65 years", {18, 65}), ("≥ 60¹", {60}), ("Vitamin deficiency", set())]
)
def test_nothing_else_is_stated(text, stated):
    assert numbers_in(text) == stated
