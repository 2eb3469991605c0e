"""Steps for a LoopbackServer that plays Gemini or an OpenAI-compatible server.

The shapes follow the services' documentation. None was recorded from a real service.
"""

import json

from tests.doubles.loopback import Response
from tests.doubles.scripted_model import entry, read_document

GEMINI_USAGE = {"promptTokenCount": 100, "candidatesTokenCount": 7, "thoughtsTokenCount": 3}


def gemini_reply(text, finish="STOP"):
    content = {"content": {"role": "model", "parts": [{"text": text}]}} if text is not None else {}
    return Response({"candidates": [{**content, "finishReason": finish}], "usageMetadata": GEMINI_USAGE})


def gemini_blocked(reason="PROHIBITED_CONTENT"):
    return Response({"promptFeedback": {"blockReason": reason}, "usageMetadata": {"promptTokenCount": 100}})


def gemini_error(status, message="failed", *, details=(), headers=None):
    return Response(
        {"error": {"code": status, "message": message, "details": details}}, status, headers or {}
    )


def openai_reply(text, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    return Response({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def openai_models(*names):
    return Response({"object": "list", "data": [{"id": name} for name in names]})


def agreeable(request):
    """Speaks either protocol, and gives every prompt a valid reply that claims nothing."""
    if request.method == "GET":
        return openai_models("local-model")
    if "contents" in request.json:
        return gemini_reply(_bland(request.json["contents"][-1]["parts"][0]["text"]))
    return openai_reply(_bland(request.json["messages"][-1]["content"]))


def _bland(message):
    data = read_document(message)
    if isinstance(data, dict):
        return json.dumps({"summary": "A trial tests a treatment. It measures how well it works."})
    if "lines" in data[0]:
        return json.dumps({"sections": []})
    return json.dumps({"items": [entry(item["id"]) for item in data]})
