"""A message in English: all that it says, and the part of it that may name a topic."""

import re
from dataclasses import dataclass

from picoline.language.cues import Span
from picoline.language.meanings import other_meanings
from picoline.language.rendering import Language, Piece, Rendering
from picoline.language.translation import Translators
from picoline.literature.research.classifying.request import Request
from picoline.literature.research.following.acts import lifting_spans
from picoline.questions.acts import peel

_CZECH_LINK = re.compile(r"\b(?:u|na|po|pri|ve?|od|pro|bez) \w")
_SMALL = re.compile("and|but|or|in|with|for|on|of|to|about|what|how|only|also|is|does|do|can|it|[,?]")


@dataclass(frozen=True)
class English:
    whole: str
    """With the request's own wording and filters."""
    topic: str
    untranslated: list[str]
    """Of the topic."""
    other_meanings: list[str]


def language_of(
    translators: Translators, request: Request, asked: Language | None, spoken: Language | None
) -> Language:
    """A bare topic may give no sign of it. Then the language asked for decides, or the conversation's."""
    detected = translators.detect(request.message)
    if detected != "en":
        return detected
    if request.is_czech:
        return "cs"
    if request.is_research or request.reads_as_english:
        return "en"
    if not asked and (spoken == "cs" or _CZECH_LINK.search(request.message)):
        rendering = translators.to_english(request.message, "cs")
        changed = sum(each.english != request.message[each.start : each.end] for each in rendering.pieces)
        # The small word of "apixaban v warfarin" or "pro bnp" is not enough.
        is_sure = changed > 1 and not rendering.untranslated
        return "cs" if is_sure or (changed and spoken == "cs") else "en"
    return asked or "en"


def in_english(translators: Translators, request: Request, language: Language) -> English:
    """Of the wording around the topic only the small words stay, since "in" and "for" say what follows."""
    rest = translators.to_english(request.rest, language)
    whole = translators.to_english(request.message, language)
    peeled = peel(request.message)
    # Found in the whole message, since the topic has already lost the "any" of "any design".
    lifts = [(each.start, each.end) for span in lifting_spans(whole.english) for each in whole.behind(*span)]

    def kept(piece: Piece) -> Piece:
        if any(_overlaps(piece, span) for span in lifts):
            return Piece(piece.start, piece.end, ",")
        is_topic = any(_overlaps(piece, span) for span in request.topic_spans)
        if is_topic and _overlaps(piece, peeled.subject if piece.english is None else peeled.plain):
            return piece
        if request.message[piece.start :].lower().startswith("need for"):
            return piece
        words = re.findall(r"\w+|[,?]", piece.english or "")
        small = [word for word in words if _SMALL.fullmatch(word.lower())]
        return Piece(piece.start, piece.end, " ".join(small))

    topic = Rendering(rest.source, [kept(piece) for piece in rest.pieces])
    return English(whole.english, topic.english, topic.untranslated, other_meanings(topic))


def _overlaps(piece: Piece, span: Span) -> bool:
    return piece.start < span[1] and span[0] < piece.end
