"""MeSH headings that the words of a field name. Mere likeness is not offered: it is mostly noise."""

import re
from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from picoline.core.ports.vocabulary import Mention, Vocabulary
from picoline.define.guidance.terms import terms

_MOST_A_FIELD = 5


class MeshSuggestion(BaseModel):
    id: str
    heading: str
    matched: str
    """The field's own words."""
    trees: list[str]


def mesh_suggestions(fields: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, list[MeshSuggestion]]:
    return {key: _suggest(text, vocabulary) for key, text in fields.items() if text.strip()}


def _suggest(text: str, vocabulary: Vocabulary) -> list[MeshSuggestion]:
    found = [*_lay_mentions(text, vocabulary), *vocabulary.mentions(text)]
    suggestions: dict[str, MeshSuggestion] = {}
    reached = 0
    # The sort is stable, so an everyday meaning wins over a MeSH name of the same length.
    for mention in sorted(found, key=lambda each: (each.start, -each.end)):
        concept, words = mention.concept, text[mention.start : mention.end]
        if mention.end <= reached or _is_noise(words, text[mention.end :]):
            continue
        reached = mention.end
        suggestion = MeshSuggestion(
            id=concept.id, heading=concept.heading, matched=words, trees=list(concept.trees)
        )
        suggestions.setdefault(concept.id, suggestion)
    return list(suggestions.values())[:_MOST_A_FIELD]


def _lay_mentions(text: str, vocabulary: Vocabulary) -> Iterator[Mention]:
    named = vocabulary.mentions(text)
    for words, heading in terms().lay.items():
        match = re.search(rf"\b{re.escape(words)}\b", text, re.IGNORECASE)
        if not match or any(_is_inside(match, mention) for mention in named):
            continue
        for concept in vocabulary.lookup(heading)[:1]:
            yield Mention(*match.span(), concept)


def _is_inside(match: re.Match[str], mention: Mention) -> bool:
    covered = mention.start <= match.start() and match.end() <= mention.end
    return covered and match.span() != (mention.start, mention.end)


def _is_noise(words: str, following: str) -> bool:
    lower = words.lower()
    if lower == "aged":  # "aged 6 to 12" says nothing of old age
        return not re.match(r"\s*(?:over |above |[≥>]=? ?)?(?:6[5-9]|[7-9]\d)|\s*$", following)
    too_short = len(words) < 3 and not words.isupper()
    return too_short or (not words.isupper() and lower in terms().neutral | terms().not_headings)
