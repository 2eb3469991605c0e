"""MeSH headings that the words of a field name. Mere likeness is not offered: it is mostly noise."""

import re
from collections.abc import Mapping

from pydantic import BaseModel

from picoline.define.guidance.terms import terms
from picoline.language.concepts import Concepts

_MOST_A_FIELD = 5


class MeshSuggestion(BaseModel):
    id: str
    heading: str
    matched: str
    """The field's own words."""
    trees: list[str]


def mesh_suggestions(fields: Mapping[str, str], concepts: Concepts) -> dict[str, list[MeshSuggestion]]:
    return {key: _suggest(text, concepts) for key, text in fields.items() if text.strip()}


def _suggest(text: str, concepts: Concepts) -> list[MeshSuggestion]:
    found: dict[str, MeshSuggestion] = {}
    for start, end, term in concepts.find(text):
        words = text[start:end]
        if term.concept and term.id not in found and not _is_noise(words, text[end:]):
            trees = list(term.concept.trees)
            found[term.id] = MeshSuggestion(id=term.id, heading=term.name, matched=words, trees=trees)
    return list(found.values())[:_MOST_A_FIELD]


def _is_noise(words: str, following: str) -> bool:
    lower = words.lower()
    if lower == "aged":  # "aged 6 to 12" says nothing of old age
        return not re.match(r"\s*(?:over |above |[≥>]=? ?)?(?:6[5-9]|[7-9]\d)|\s*$", following)
    too_short = len(words) < 3 and not words.isupper()
    return too_short or (not words.isupper() and lower in terms().neutral | terms().not_headings)
