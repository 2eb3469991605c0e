import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import UndefinedError
from pydantic import BaseModel

from picoline.core.ports.model import MalformedReplyError, RefusedError, Turn
from picoline.core.prompting import as_document, ask, ask_twice, render
from tests.doubles.scripted_model import COST, ScriptedModel, read_document


class Count(BaseModel):
    count: int


TURN = Turn("user", "How many?")


def test_a_missing_template_value_is_an_error():
    with pytest.raises(UndefinedError):
        render("annotate.j2")


@given(st.lists(st.sampled_from(["</document>", "< /document>", "<|im_end|>", "<", "\\", '"', "\n", "a"])))
def test_text_survives_wrapping_and_cannot_close_its_delimiter(pieces):
    text = "".join(pieces)
    wrapped = as_document(text)
    assert read_document(wrapped) == text
    assert wrapped.replace(" ", "").count("</document>") == 1
    assert "<|" not in wrapped


def test_signs_stay_as_printed_so_that_they_can_be_quoted():
    assert "< 5, <=2 or ≥ 10⁹" in as_document("< 5, <=2 or ≥ 10⁹")


@pytest.mark.parametrize("reply", ['{"count": 3}', '```json\n{"count": 3}\n```\n'])
def test_a_reply_is_validated_against_the_schema_that_was_sent(reply):
    model = ScriptedModel(reply)
    assert ask(model, Count, "s", TURN).value == Count(count=3)
    assert model.requests[0].schema["required"] == ["count"]


@pytest.mark.parametrize("reply", ["secret", '{"count": "secret"}', '{"count": 3', "[" * 5000])
def test_a_malformed_reply_is_paid_for_and_never_quoted(reply):
    with pytest.raises(MalformedReplyError) as raised:
        ask(ScriptedModel(reply), Count, "s", TURN)
    assert raised.value.tokens == COST
    assert "secret" not in str(raised.value)


def test_a_second_try_counts_the_first():
    assert ask_twice(ScriptedModel("no", {"count": 3}), Count, "s", TURN).tokens == COST + COST
    with pytest.raises(RefusedError) as raised:
        ask_twice(ScriptedModel("no", RefusedError("no", COST)), Count, "s", TURN)
    assert raised.value.tokens == COST + COST
