"""English wording that remembers which of the user's words each part came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Language = Literal["en", "cs", "he"]


Direction = Literal["ltr", "rtl"]


def direction_of(language: Language | None) -> Direction:
    """From the language, never from a first letter: a Hebrew reply may begin with "PICO"."""
    return "rtl" if language == "he" else "ltr"


@dataclass(frozen=True, slots=True)
class Piece:
    start: int
    end: int
    """Where it stands in the source."""
    english: str | None
    """None for words that could not be translated. Empty for a particle that English does without."""
    kind: str = "word"
    """The glossary it came from (condition, drug, procedure, group, outcome), or word, or punctuation."""


@dataclass(frozen=True)
class Rendering:
    source: str
    pieces: Sequence[Piece]
    """In English word order. Together they cover every word of the source."""

    @property
    def english(self) -> str:
        return self._layout()[0]

    @property
    def untranslated(self) -> list[str]:
        return list(dict.fromkeys(self.source[p.start : p.end] for p in self.pieces if p.english is None))

    def original(self, start: int, end: int) -> str:
        """The user's words behind a span of `english`."""
        behind = [piece for piece, left, right in self._layout()[1] if left < end and right > start]
        return self.source[min(p.start for p in behind) : max(p.end for p in behind)] if behind else ""

    def _layout(self) -> tuple[str, list[tuple[Piece, int, int]]]:
        text, places = "", []
        for piece in self.pieces:
            if piece.english:
                joined = not text or piece.english in ",.;:?!)%" or text.endswith(("(", "\n"))
                text += piece.english if joined else f" {piece.english}"
                places.append((piece, len(text) - len(piece.english), len(text)))
        return text, places


class Translator(Protocol):
    def translate(self, text: str) -> Rendering:
        """Adds nothing and guesses nothing. English words, numbers and signs pass through."""
