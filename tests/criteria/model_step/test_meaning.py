import json

import pytest

from picoline.criteria.flags import Flag
from picoline.criteria.logic.plain_words import logic_phrase
from picoline.criteria.logic.tree import leaves
from picoline.criteria.model_step.claims import Claims
from picoline.criteria.records import Item
from tests.doubles.scripted_model import ScriptedModel, annotator, entry, node

DRAWN = "Age ≥ 18 years. The cohort is drawn from people with asthma and no diabetes"
AGE, LEAD = node("measure", "Age ≥ 18 years"), node("unread", "The cohort is drawn from")
ASTHMA, DIABETES = node("fact", "asthma"), node("fact", "diabetes")
NO_DIABETES = node("not", "no", DIABETES)


def read(text, logic, kind="inclusion", above=None, **fields):
    items = [Item(id="b", text=text, criteria_type=kind, parent_id=above and "a", **fields)]
    items[:0] = [Item(id="a", text=above, criteria_type=kind)] if above else []
    reply = {"items": [entry(f"c{len(items)}", logic=logic), *[entry("c1")] * bool(above)]}
    return annotator(ScriptedModel(reply)).annotate(items).criteria[-1]


def flagged(criterion, flag):
    return " ".join(each for each in criterion.flags if flag.among([each]))


def limit(comparator, value, quote, variable="eGFR", **fields):
    said = {"variable": variable, "comparator": comparator, "value": value, "quote": quote, **fields}
    return node("measure", variable, quote, limit=said)


def test_the_schema_asks_for_logic_and_does_not_refer_to_itself():
    definitions = Claims.model_json_schema()["$defs"]
    assert "logic" in definitions["Claim"]["required"]
    assert "/LogicNode" not in json.dumps(definitions["LogicNode"])


def test_only_what_the_rules_did_not_read_is_the_models():
    criterion = read(DRAWN, node("all", AGE, LEAD, ASTHMA, NO_DIABETES))
    found = [(DRAWN[slice(*leaf.span)], leaf.by) for leaf in leaves(criterion.meaning.logic)]
    assert found[0] == ("Age ≥ 18 years", "rules")
    assert found[2:] == [("asthma", "model"), ("diabetes", "model")]
    assert criterion.meaning.by == "model"
    assert not flagged(criterion, Flag.MODEL_CLAIM_REJECTED) + flagged(criterion, Flag.MODEL_UNCONFIRMED)


@pytest.mark.parametrize(
    ("text", "logic"),
    [
        ("Asthma and no diabetes", []),
        ("Asthma and no diabetes", node("all", ASTHMA, NO_DIABETES)),
        ("No asthma or diabetes", node("all", node("not", ASTHMA), node("not", DIABETES))),
        ("Asthma according to GINA", node("all", ASTHMA, node("unread", "according to GINA"))),
        ("Keeps a diary", node("unread", "Keeps a diary")),
        (
            "History of asthma or gout",
            node("any", node("fact", "asthma", "History of"), node("fact", "gout", "History of")),
        ),
        (
            "ALT > 3 × ULN or AST > 3 × ULN",
            node("any", limit(">", 3, "> 3 × ULN", "ALT"), limit(">", 3, "> 3 × ULN", "AST")),
        ),
        ("Age ≥ 18 years and eGFR better than 45", node("all", AGE, limit("<", 45, "better than 45"))),
    ],
)
def test_logic_that_adds_nothing_or_would_cost_a_decision_is_not_stored(text, logic):
    criterion = read(text, logic)
    assert (criterion.meaning, flagged(criterion, Flag.MODEL_CLAIM_REJECTED)) == (None, "")


@pytest.mark.parametrize(
    ("text", "logic", "reason"),
    [
        (DRAWN, "asthma", "one tree"),
        (DRAWN, [{"id": 1, "parent": 1, "kind": "all"}], "one tree"),
        (DRAWN, node("not", ASTHMA, DIABETES), "one tree"),
        (DRAWN, node("all", AGE, node("fact")), "quotes nothing"),
        (DRAWN, node("all", AGE, node("fact", "wheezing")), "not in the item"),
        (DRAWN, node("all", LEAD, ASTHMA, NO_DIABETES), "differs from the rules on Age"),
        (DRAWN, node("all", limit("<", 18, "≥ 18 years", "Age"), LEAD, ASTHMA, NO_DIABETES), "another limit"),
        (DRAWN, node("any", AGE, node("all", LEAD, ASTHMA, NO_DIABETES)), "does not join"),
        (DRAWN, node("all", AGE, LEAD, node("any", ASTHMA, DIABETES)), "negation of diabetes"),
        (DRAWN, node("all", AGE, LEAD, node("not", "no", ASTHMA), NO_DIABETES), "negation of asthma"),
        (DRAWN, node("all", AGE, LEAD, node("any", ASTHMA, NO_DIABETES)), "does not join"),
        (DRAWN, node("all", AGE, LEAD, NO_DIABETES), "account for “asthma”"),
        (DRAWN, node("all", AGE, LEAD, ASTHMA), "account for “no”"),
        (DRAWN.replace("and no", "or"), node("all", AGE, LEAD, ASTHMA, DIABETES), "does not join"),
        (
            DRAWN.replace("and no", "and"),
            node("all", AGE, LEAD, node("any", ASTHMA, DIABETES)),
            "does not join",
        ),
        (DRAWN.replace("and no", "except"), node("all", AGE, LEAD, ASTHMA, DIABETES), "negation of diabetes"),
        (DRAWN.replace("with", "with severe"), node("all", AGE, LEAD, ASTHMA, NO_DIABETES), "“severe”"),
        (f"{DRAWN} within 2 years", node("all", AGE, LEAD, ASTHMA, NO_DIABETES), "“within 2 years”"),
        (
            "Family history of asthma",
            node("all", node("unread", "Family"), node("fact", "asthma", "history of")),
            "differs",
        ),
        (DRAWN, node("all", AGE, node("except", LEAD, ASTHMA), NO_DIABETES), "account for “asthma”"),
        ("Asthma or diabetes", node("all", ASTHMA, DIABETES), "does not join"),
        ("eGFR better than 45", limit(">", 54, "better than 45"), "number is not in its quote"),
    ],
)
def test_logic_that_fails_a_check_is_refused_and_the_flag_says_why(text, logic, reason):
    criterion = read(text, logic)
    assert criterion.meaning is None
    assert reason in flagged(criterion, Flag.MODEL_CLAIM_REJECTED)
    assert not Flag.MODEL_FAILED.among(criterion.flags)


@pytest.mark.parametrize(
    ("text", "logic", "said", "doubt"),
    [
        (
            "Kidneys have failed",
            node("fact", "Kidneys have failed", name="kidney failure"),
            "kidney failure",
            "",
        ),
        (
            "Kidneys have failed",
            node("fact", "Kidneys have failed", name="liver failure"),
            "liver failure",
            "liver",
        ),
        ("Asthma clinic", node("all", ASTHMA, node("fact", "clinic")), "Asthma", "apart"),
        ("eGFR better than 45", limit("<", 45, "better than 45"), "eGFR < 45", "better than 45"),
        ("Must be rid of asthma", node("not", "rid of", ASTHMA), "NOT asthma", "rid of"),
        ("Must be rid of asthma", ASTHMA, "asthma [the model's] AND “rid of”", "passed over “rid of”"),
    ],
)
def test_what_code_cannot_confirm_is_in_doubt(text, logic, said, doubt):
    criterion = read(text, logic)
    assert logic_phrase(criterion.meaning.logic).startswith(said)
    found = flagged(criterion, Flag.MODEL_UNCONFIRMED)
    assert doubt in found if doubt else not found


def test_a_code_from_the_model_names_nothing():
    assert read("Kidneys have failed", node("fact", "Kidneys have failed", name="D001249")).meaning is None


def test_it_keeps_the_time_of_its_lead_in_and_the_cohort_of_its_heading():
    text, logic = "Heart has failed", node("fact", "Heart has failed", name="heart failure")
    timed = read(text, logic, "exclusion", above="Any of the following within 2 weeks:")
    assert timed.meaning.logic.time.days == 14
    headed = read(text, logic, source_section="Inclusion criteria for Cohort B")
    assert headed.meaning.logic.who.name == "Cohort B"
