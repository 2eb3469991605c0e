"""The chat engine that asks a model, and reads its reply whole or while it is being written."""

import re
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from picoline.core.frameworks import Framework
from picoline.core.messages import say, to_say
from picoline.core.ports.model import Model, Request, Turn
from picoline.core.prompting import LANGUAGE_NAMES, as_document, render
from picoline.define.conversations import MAX_REPLY_LENGTH
from picoline.define.engine import Answer, Situation, unheard
from picoline.define.model_step.checking import Checker, Proposal
from picoline.language.translation import Translators

_NO_FIELDS = to_say("No fields could be read from the model's reply, so the saved ones stay.")
_MESSAGE = re.compile(r'"message"\s*:\s*("(?:[^"\\]|\\.)*)(")?')


def schema_for(framework: Framework) -> dict[str, Any]:
    """The message comes first, so that it can be shown while the rest is written."""
    text, keys = {"type": "string"}, list(framework.keys)
    fields = {"type": "object", "properties": dict.fromkeys(keys, text), "required": keys}
    parts = {
        "message": text,
        "framework_data": fields,
        "original_fields": fields,
        "changed": {"type": "array", "items": text | {"enum": keys}},
        "asked": text,
    }
    return {"type": "object", "properties": parts, "required": list(parts), "propertyOrdering": list(parts)}


def read_proposal(text: str) -> Proposal | None:
    """Servers that ignore the schema may put a code fence or a sentence around the JSON."""
    try:
        return Proposal.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return None


class MessageStream:
    """Passes on the words meant for the user as they arrive, and none of the JSON around them."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._written = ""
        self._shown = ""

    def feed(self, piece: str) -> None:
        if len(self._written) < 6 * MAX_REPLY_LENGTH:
            self._written += piece
            self.show(self._so_far())

    def show(self, message: str) -> None:
        message = message[:MAX_REPLY_LENGTH]
        if message.startswith(self._shown) and (new := message[len(self._shown) :]):
            self._shown = message
            self._on_text(new)

    def _so_far(self) -> str:
        written = self._written.strip()
        if not written.startswith(("{", "`")):
            return written.partition("{")[0].partition("```")[0].rstrip()
        if not (found := _MESSAGE.search(written)):
            return ""
        try:
            return str(from_json(found[1] + (found[2] or ""), allow_partial="trailing-strings")).strip()
        except ValueError:
            # Half an escape sequence. The next piece completes it.
            return ""


class ModelEngine:
    def __init__(self, model: Model, translators: Translators) -> None:
        self._model = model
        self._translators = translators

    @property
    def name(self) -> str:
        return self._model.name

    def answer(self, situation: Situation, on_text: Callable[[str], None]) -> Answer:
        request, stream = _request(situation), MessageStream(on_text)
        reply = (
            self._model.generate(request) if on_text is unheard else self._model.stream(request, stream.feed)
        )
        if proposal := read_proposal(reply.text):
            answer = Checker(situation, self._translators).check(proposal)
        else:
            warnings = [say(situation.language, _NO_FIELDS)]
            answer = Answer(reply.text.strip(), None, asked=situation.asked, warnings=warnings)
        stream.show(answer.message)
        return answer


def _request(situation: Situation) -> Request:
    """All that the user wrote travels as data. The instructions hold only the framework and language."""
    system = render("define.j2", framework=situation.framework, language=LANGUAGE_NAMES[situation.language])
    data = {
        "history": [{"role": turn.role, "text": turn.text} for turn in situation.history],
        "saved_fields": {key: value.text for key, value in situation.fields.items()},
        "edited_by_hand": sorted(situation.by_hand),
        "last_asked": situation.asked,
        "message": situation.message,
    }
    return Request(system, [Turn("user", as_document(data))], schema_for(situation.framework))
