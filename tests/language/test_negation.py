import re

import pytest

from picoline.language.negation import CUES, scopes

RULES = CUES.of("pseudo", "negation", "exception")


def plain(example):
    return re.sub(r"[{}\[\]]", "", example)


def marked(text):
    marks = [
        mark
        for scope in scopes(text)
        for (start, end), signs in ((scope.cue, "{}"), (scope.covers, "[]"))
        if start < end
        for mark in ((start, 1, signs[0]), (end, 0, signs[1]))
    ]
    for at, _, sign in sorted(marks, reverse=True):
        text = text[:at] + sign + text[at:]
    return text


@pytest.mark.parametrize("example", [example for rule in RULES for example in rule.examples])
def test_each_example_gives_the_scope_it_shows(example):
    assert marked(plain(example)) == example


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.kind)
def test_every_word_has_an_example_of_its_own_kind(rule):
    for word in rule.words:
        texts = [
            text for text in map(plain, rule.examples) if re.search(rf"\b(?:{word})", text, re.IGNORECASE)
        ]
        assert texts, word
        kinds = {f"{scope.kind}.{scope.form}" for text in texts for scope in scopes(text)}
        assert any(map(rule.kind.startswith, kinds)) or (rule.kind.startswith("pseudo") and not kinds), word


@pytest.mark.parametrize(
    "example",
    [
        "Must not weigh over 100 kg",
        "ALT not above the ULN",
        "Patients with {NO} [prior surgery]",
        "{NO} [on-going infection]",
        "{Doesn’t}\u00a0[have asthma]",
        "{Not} [pregnant] and {not} [lactating]",
        "{No} [history of {non}-[compliance]]",
        "{No} [fracture ({not} [of a toe]) or fall]",
        "Any drug {except}:",
    ],
)
def test_limits_spellings_and_neighbouring_cues(example):
    assert marked(plain(example)) == example
