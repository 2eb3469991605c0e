"""Streaming, through both real clients."""

import threading

import pytest

from picoline.adapters.models.gemini import GeminiModel
from picoline.adapters.models.openai_compatible import OpenAiCompatibleModel
from picoline.adapters.retrying import Retries
from picoline.core.ports.model import MalformedReplyError, ModelUnavailableError, Request, Turn
from tests.doubles.loopback import LoopbackServer, Response
from tests.doubles.model_server import BREAK_OFF, gemini_chunk, openai_chunk, openai_reply, streaming_server

REQUEST = Request("Be brief.", [Turn("user", "Hello")])
AT_ONCE = Retries(sleep=lambda _: None)


def gemini(url):
    return GeminiModel("gemini-test", api_key="fake", base_url=url, retries=AT_ONCE)


def openai(url):
    return OpenAiCompatibleModel("local", url, retries=AT_ONCE)


both = pytest.mark.parametrize(("connect", "chunk"), [(gemini, gemini_chunk), (openai, openai_chunk)])


@both
def test_a_piece_arrives_before_the_server_writes_the_next(connect, chunk):
    heard, pieces = threading.Event(), []
    with streaming_server(chunk("שלום\u2028"), heard, chunk("světe", "STOP")) as server:
        reply = connect(server.url).stream(REQUEST, lambda piece: (pieces.append(piece), heard.set()))
    assert (pieces, reply.text) == (["שלום\u2028", "světe"], "שלום\u2028světe")


@both
@pytest.mark.parametrize("ending", [BREAK_OFF, {"error": {"code": 503, "message": "secret"}}])
def test_a_reply_that_breaks_off_is_an_error_and_is_not_started_again(connect, chunk, ending):
    with streaming_server(chunk("Half"), ending) as server, pytest.raises(ModelUnavailableError) as failure:
        connect(server.url).stream(REQUEST, lambda _: None)
    assert len(server.requests) == 1
    assert "secret" not in str(failure.value)


@both
def test_a_stream_without_an_ending_is_no_reply(connect, chunk):
    with streaming_server(chunk("Half")) as server, pytest.raises(MalformedReplyError):
        connect(server.url).stream(REQUEST, lambda _: None)


@both
def test_a_busy_server_is_tried_again_before_the_first_piece(connect, chunk):
    busy = Response({"error": {"code": 503}}, 503)
    with LoopbackServer(busy) as server, pytest.raises(ModelUnavailableError, match="503"):
        connect(server.url).stream(REQUEST, lambda _: None)
    assert len(server.requests) == AT_ONCE.attempts


def test_thinking_is_not_passed_on():
    pieces = []
    chunks = [*map(openai_chunk, ["<th", "ink>hm</thi", "nk> Yes"]), openai_chunk(".", "STOP")]
    with streaming_server(*chunks) as server:
        openai(server.url).stream(REQUEST, pieces.append)
    assert pieces == ["Yes", "."]


def test_a_server_that_cannot_stream_gives_one_piece():
    pieces = []
    with LoopbackServer(openai_reply("Whole")) as server:
        openai(server.url).stream(REQUEST, pieces.append)
    assert pieces == ["Whole"]
