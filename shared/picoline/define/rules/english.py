"""The user's words in English, with a stand-in wherever a word could not be translated.

The stand-in keeps the sentence's shape, and shows which field the missing word belonged to.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from picoline.core.ports.vocabulary import Vocabulary
from picoline.define.engine import Value
from picoline.language.rendering import Language, Piece, Rendering
from picoline.language.translation import Translators

Span = tuple[int, int]

_STAND_IN = re.compile(r"xqx(\d+)xqx")
_NOT_ENGLISH = re.compile("[čďěňřšťůž\u0400-\u1dff\u3040-\ud7af]")
_PLAINLY_ENGLISH = re.compile(r"\b(?:the|with|of|in|and|does|is|for)\b")
_ALSO_ENGLISH = frozenset({"to", "on", "by", "no", "my", "ten", "do"})
_LINK = r"(?:with|without|and|or|of|in|on|for|after|to|by|from|at|the|an?|who|have|not|no|,)"
_GAP_AT_AN_EDGE = re.compile(rf"(?<!\w)(?:{_LINK} ){{0,4}}\0(?= {_LINK}(?!\w)|,|$)")
_LEADING_LINKS = re.compile(r"^[ ,]*(?:(?:with|and|or|of|in|on|for|to) )*")


@dataclass(frozen=True)
class Phrase:
    value: Value | None
    """None when nothing of it could be translated."""
    lost: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.value.text if self.value else ""


def _render(source: str, language: Language, translators: Translators, vocabulary: Vocabulary) -> Rendering:
    """We ask for untranslatable terms in English, so English must get through a Czech conversation."""
    if source.isascii() and _PLAINLY_ENGLISH.search(source):
        return translators.to_english(source)
    rendering = translators.to_english(source, language)
    if source.isascii() and not any(_is_czech(source, piece, vocabulary) for piece in rendering.pieces):
        return translators.to_english(source)
    return rendering


def _is_czech(source: str, piece: Piece, vocabulary: Vocabulary) -> bool:
    word = source[piece.start : piece.end].lower()
    if piece.english is None:
        return not vocabulary.similar(word, 1)
    return word != piece.english.lower() and word not in _ALSO_ENGLISH


class English:
    def __init__(
        self, source: str, language: Language, translators: Translators, vocabulary: Vocabulary
    ) -> None:
        pieces = list(_render(source, language, translators, vocabulary).pieces)
        self._lost: list[str] = []
        for index, piece in enumerate(pieces):
            if piece.english is None or _NOT_ENGLISH.search(piece.english):
                pieces[index] = replace(piece, english=f"xqx{len(self._lost)}xqx")
                self._lost.append(source[piece.start : piece.end])
        self._rendering = Rendering(source, pieces)
        self.text = self._rendering.english

    def whole(self) -> Phrase:
        return self.phrase([(0, len(self.text))])

    def original(self, span: Span) -> str:
        source = self._rendering.source
        return source[slice(*span)] if source == self.text else self._rendering.original(*span)

    def phrase(self, spans: Sequence[Span]) -> Phrase:
        text = ", ".join(self.text[start:end] for start, end in spans)
        original = ", ".join(dict.fromkeys(self.original(span) for span in spans)).rstrip(".?!, ")
        lost = self.lost_in(text)
        if lost:
            text = _GAP_AT_AN_EDGE.sub(
                "", re.sub(r"\0(?: \0)+", "\0", _STAND_IN.sub("\0", text.rstrip(".?!")))
            )
            text = _LEADING_LINKS.sub("", " ".join(text.replace("\0", "").split())).replace(" ,", ",")
        text = text.rstrip(".?!, ")
        if not any(letter.isalnum() for letter in text):
            return Phrase(None, lost)
        is_translated = re.sub(r"\W", "", original).lower() != re.sub(r"\W", "", text).lower()
        return Phrase(Value(text, original) if is_translated else Value(original), lost)

    def lost_in(self, text: str) -> tuple[str, ...]:
        numbers = (int(number) for number in _STAND_IN.findall(text))
        return tuple(dict.fromkeys(self._lost[number] for number in numbers if number < len(self._lost)))
