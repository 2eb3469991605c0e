import pytest

from picoline.core.errors import InputError, TooLargeError
from picoline.search.syntax.parse import parse_query
from picoline.search.syntax.render import render
from picoline.search.syntax.tree import And, Line, Not, Or, Ref, Strategy, term


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ('asthma") OR cancer[mh', '"asthma OR cancer mh"[tiab]'),
        ("ANDROGEN", "ANDROGEN[tiab]"),
        ("head and neck cancer", '"head and neck cancer"[tiab]'),
        ("NOT", '"NOT"[tiab]'),
        ("#1 ca*", '"1 ca"[tiab]'),
    ],
)
def test_a_users_text_stays_one_term(text, printed):
    assert render(Strategy.of(term(text))).query == printed
    assert parse_query(printed).strategy.resolved() == term(text)


def test_text_without_a_word_is_refused():
    with pytest.raises(InputError, match="no word"):
        term('"()"')


def test_references_are_written_out():
    a, b = term("a"), term("b")
    strategy = Strategy((Line(1, a), Line(2, Or((Ref(1), b))), Line(3, And((Ref(2), Ref(1))))))
    assert strategy.resolved(2) == Or((a, b))
    assert strategy.resolved() == And((Or((a, b)), a))


@pytest.mark.parametrize("grow", [lambda ref: And((ref, ref)), lambda ref: Not(ref, term("b"))])
def test_a_strategy_that_doubles_or_deepens_without_end_is_refused(grow):
    with pytest.raises(TooLargeError, match=r"Line \d+"):
        Strategy((Line(1, term("a")), *(Line(n, grow(Ref(n - 1))) for n in range(2, 200))))
