import json
import re

import pytest
from search_query.parser import parse as independent_parse

from picoline.core.errors import InputError
from picoline.search.syntax import names
from picoline.search.syntax.parse import parse_strategy
from picoline.search.syntax.render import render
from picoline.search.syntax.tree import RCT_FILTER, Strategy
from tests.reference import DATA, needs_reference

SYNTAX = " ".join([*names.PUBMED_SPELLINGS, "and or not adj exp noexp limit remove duplicates from current"])


def words(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


def independent_terms(query):
    return (
        [t for child in query.children for t in independent_terms(child)] if query.operator else [query.value]
    )


@pytest.fixture(scope="module")
def converted():
    rows = [json.loads(line) for line in (DATA / "reviews/strategies.jsonl").read_text("utf-8").splitlines()]
    results, errors = [], []
    for row in rows:
        try:
            parsed = parse_strategy(row["query"])
            results.append((row, parsed, render(parsed.strategy)))
        except InputError as error:
            errors.append(str(error))
    return results, errors


@needs_reference
def test_real_strategies_convert_and_the_rest_name_a_line(converted):
    results, errors = converted
    assert len(results) / (len(results) + len(errors)) >= 0.95
    assert all(error.startswith("Line ") for error in errors)
    assert all(parsed.source_syntax == row["syntax"] for row, parsed, _ in results)


@needs_reference
def test_no_word_is_lost_without_a_warning(converted):
    for row, parsed, rendered in converted[0]:
        kept = " ".join([*(line["query"] for line in rendered.lines), *parsed.warnings, *rendered.warnings])
        typed = re.sub(r"\[[^\]]*\]", " ", row["query"])
        assert words(typed) - words(kept) - words(SYNTAX) == set(), row["id"]


def test_an_independent_parser_reads_the_trial_filter():
    query = independent_parse(render(Strategy.of(RCT_FILTER)).query, platform="pubmed")
    assert query.value == "NOT"
    assert len(independent_terms(query)) == 10
