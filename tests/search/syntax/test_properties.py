from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from picoline.core.errors import InputError
from picoline.search.syntax.parse import parse_query, parse_strategy
from picoline.search.syntax.render import SYNTAXES, render
from picoline.search.syntax.tree import (
    TIAB,
    DateField,
    DateRange,
    Field,
    Heading,
    Near,
    Not,
    PublicationType,
    Strategy,
    Subheading,
    Term,
    all_of,
    any_of,
    term,
    words_of,
)

fields = st.sampled_from([TIAB, *(frozenset({field}) for field in (Field.TITLE, Field.TEXT, Field.ALL))])
words = st.sampled_from(["gout", "and", "NOT", "adj2", "exp", "12", "il-6", "crohn's", "1.5", "čaj", "ti"])
leaves = st.one_of(
    st.builds(Term, st.lists(words | st.just("cardi*"), min_size=1, max_size=3).map(tuple), fields),
    st.builds(
        Heading,
        st.sampled_from(["Gout", "Wounds and Injuries", "Diabetes Mellitus, Type 2", "Benzo(a)pyrene"]),
        st.booleans(),
        st.booleans(),
        st.sampled_from([(), ("drug therapy",), ("prevention and control",)]),
    ),
    st.builds(Subheading, st.just("therapy"), st.booleans()),
    st.just(PublicationType("clinical trial, phase iii")),
    st.builds(DateRange, st.just(date(2001, 1, 1)), st.just(date(2020, 12, 31)), st.sampled_from(DateField)),
    st.builds(lambda a, b, gap: Near((term(a), term(b)), gap), words, words, st.integers(0, 9)),
)
trees = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=3).map(all_of),
        st.lists(inner, min_size=2, max_size=3).map(any_of),
        st.builds(Not, inner, inner),
    ),
    max_leaves=8,
)
PIECES = (
    ' |\n|(|)|"|[|]|[ti]|[mh]|[dp]|[ti:~2]|.ti.|/|*|?|$|#|#1|'
    "1|2.|-|:|\t|gout|2020| OR | and | NOT | adj2 |exp |or/1-2|limit 1 to "
)


@pytest.mark.parametrize("syntax", ["pubmed", "ovid"])
@given(tree=trees)
def test_what_is_printed_reads_back_as_the_same_tree(syntax, tree):
    parsed = parse_strategy(render(Strategy.of(tree), syntax).query)
    assert parsed.strategy.resolved() == tree


@given(text=st.text(max_size=30).filter(words_of))
def test_no_text_becomes_syntax(text):
    assert isinstance(parse_query(render(Strategy.of(term(text))).query).strategy.resolved(), Term)


@given(text=st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join))
def test_any_text_converts_or_gets_a_message(text):
    try:
        strategy = parse_strategy(text).strategy
        assert all(render(strategy, syntax).query for syntax in SYNTAXES)
    except InputError as error:
        assert "Line " in str(error) or "nothing to search" in str(error)
