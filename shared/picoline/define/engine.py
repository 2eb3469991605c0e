"""What the chat needs from an engine, be it the rules or a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from picoline.core.frameworks import Framework
from picoline.core.ports.model import Turn
from picoline.language.rendering import Language


@dataclass(frozen=True)
class Value:
    text: str
    """Always English."""
    original: str | None = None
    """The user's own words, when `text` is a translation."""


@dataclass(frozen=True)
class Situation:
    message: str
    language: Language
    framework: Framework
    fields: Mapping[str, Value]
    """As saved before this turn. Empty ones are absent."""
    by_hand: frozenset[str]
    """Fields that the user edited outside the chat."""
    history: Sequence[Turn]
    asked: str | None
    """The field that the last reply asked about."""


@dataclass(frozen=True)
class Answer:
    message: str
    """In the user's language."""
    fields: Mapping[str, Value] | None
    """The whole extraction, in place of the previous one. None leaves the saved fields alone."""
    changed_on_purpose: frozenset[str] = frozenset()
    """Fields that this message itself sets, corrects or clears. Only these override an edit by hand."""
    asked: str | None = None
    warnings: list[str] = field(default_factory=list)
    skipped: frozenset[str] = frozenset()
    """Fields that the user has left empty on purpose."""


def unheard(_text: str) -> None:
    """The `on_text` of a caller who waits for the whole reply."""


class ChatEngine(Protocol):
    @property
    def name(self) -> str: ...

    def answer(self, situation: Situation, on_text: Callable[[str], None]) -> Answer:
        """`on_text` gets the reply piece by piece as it is written."""
