"""The form of the model's reply, read whole or while it is being written."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, StringConstraints, ValidationError
from pydantic_core import from_json

from picoline.core.frameworks import Framework
from picoline.define.conversations import MAX_REPLY_LENGTH

_MESSAGE = re.compile(r'"message"\s*:\s*("(?:[^"\\]|\\.)*)(")?')
_PLACEHOLDERS = {"", "n/a", "null", "unknown", "not specified", "unspecified", "not stated", "-"}


def _filled(fields: Any) -> Any:
    if not isinstance(fields, dict):
        return fields or {}
    return {key: text for key, text in fields.items() if str(text or "").strip().lower() not in _PLACEHOLDERS}


Fields = Annotated[dict[str, str], BeforeValidator(_filled)]


class Proposal(BaseModel):
    message: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    framework_data: Fields = {}
    original_fields: Fields = {}
    changed: list[str] | None = None
    asked: str | None = None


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
