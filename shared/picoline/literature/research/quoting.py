"""A user's words inside the agent's."""

from collections.abc import Iterable

from picoline.core.messages import say
from picoline.language.rendering import Language


def quoted(texts: Iterable[str], language: Language) -> str:
    return ", ".join(say(language, "“{text}”", text=text) for text in texts)
