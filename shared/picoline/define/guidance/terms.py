"""The terms in a field: the MeSH headings that they name, and those too loose to search or screen by."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from picoline.core.frameworks import Framework
from picoline.core.messages import say, to_say
from picoline.core.ports.vocabulary import Vocabulary
from picoline.define.guidance.fields import FieldWords
from picoline.language.concepts import Concepts, Mention
from picoline.language.cues import Cues, tables
from picoline.language.negation import scopes
from picoline.language.rendering import Language

_MOST_A_FIELD = 5

_BETWEEN_PHRASES = re.compile(r"([,;]|\b(?:with|without|and|or|in|among|who|on|for|after|having|have)\b)")
_PEOPLE = frozenset({"adults", "adult", "men", "women", "people", "patients", "persons"})
_WARNINGS = {
    "age": to_say(
        "“{term}” in {label} covers different ages in different studies. Give an age range, such "
        "as: {choices}."
    ),
    "broad": to_say("“{term}” in {label} is broad. Narrower choices: {choices}."),
    "action": to_say("“{term}” in {label} does not say what is done. Name it, for example: {choices}."),
    "result": to_say("“{term}” in {label} cannot be measured. Name a measure, for example: {choices}."),
}
_MOST_CHOICES = 4
_MANY_NARROWER = 60


@dataclass(frozen=True)
class Vague:
    kind: str
    choices: tuple[str, ...]


CUES = Cues(__file__)
_TERMS = tables(__file__, "terms.toml")
_NEUTRAL = frozenset(_TERMS["neutral"].split())
_NOT_HEADINGS = _NEUTRAL.union(_TERMS["not_headings"].split())
_VAGUE = {
    term: Vague(each["kind"], tuple(each["choices"])) for each in _TERMS["vague"] for term in each["terms"]
}


class MeshSuggestion(BaseModel):
    id: str
    heading: str
    matched: str
    """The field's own words."""
    trees: list[str]


def mesh_suggestions(fields: Mapping[str, str], concepts: Concepts) -> dict[str, list[MeshSuggestion]]:
    """Mere likeness is not offered: it is mostly noise."""
    return {key: _suggest(text, concepts) for key, text in fields.items() if text.strip()}


def _suggest(text: str, concepts: Concepts) -> list[MeshSuggestion]:
    found: dict[str, MeshSuggestion] = {}
    mentions = concepts.find(text)
    wanted = _affirmed(text, mentions)
    for start, end, term in (each for each in mentions if wanted[each.start : each.end].strip()):
        words = text[start:end]
        if term.concept and term.id not in found and not _is_noise(words, text[end:]):
            trees = list(term.concept.trees)
            found[term.id] = MeshSuggestion(id=term.id, heading=term.name, matched=words, trees=trees)
    return list(found.values())[:_MOST_A_FIELD]


def _affirmed(text: str, names: list[Mention]) -> str:
    """With spaces for what is ruled out. A cue in a name ("migraine without aura") rules out nothing."""
    for scope in scopes(text):
        is_in_name = any(name.start <= scope.cue[0] < name.end for name in names)
        if scope.form in ("plain", "barred") and not is_in_name:
            start, end = scope.covers
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def _is_noise(words: str, following: str) -> bool:
    lower = words.lower()
    if lower == "aged":  # "aged 6 to 12" says nothing of old age
        return not re.match(r"\s*(?:over |above |[≥>]=? ?)?(?:6[5-9]|[7-9]\d)|\s*$", following)
    too_short = len(words) < 3 and not words.isupper()
    return too_short or (not words.isupper() and lower in _NOT_HEADINGS)


def vague_terms(
    fields: Mapping[str, str], framework: Framework, language: Language, vocabulary: Vocabulary
) -> list[str]:
    label = FieldWords(language).label
    return [
        say(language, _WARNINGS[vague.kind], term=term, label=label(field), choices="; ".join(vague.choices))
        for field in framework.fields
        for term, vague in dict(_vague_in(fields.get(field.key, "").lower(), field.role, vocabulary)).items()
    ]


def _vague_in(text: str, role: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Vague]]:
    parts = [*_BETWEEN_PHRASES.split(_affirmed(text, [])), ""]
    for phrase, joiner in zip(parts[::2], parts[1::2], strict=True):
        words = re.findall(r"[\w+'-]+", phrase)
        ages = [word for word in words if word in _VAGUE and _VAGUE[word].kind == "age"]
        if ages and role == "population" and not CUES("age_given").search(text):
            named = re.search(rf"\b{ages[0]}(?: (?:{'|'.join(sorted(_PEOPLE))})\b)?", phrase)
            yield named[0] if named else ages[0], _VAGUE[ages[0]]
        core = " ".join(w for w in words if w not in _NEUTRAL | _PEOPLE and w not in ages)
        vague = _VAGUE.get(core) or _broad_heading(core, role, vocabulary)
        if vague and not _is_qualified(vague, core, joiner, role, text):
            yield core, vague


def _is_qualified(vague: Vague, core: str, joiner: str, role: str, text: str) -> bool:
    """By what follows it, as in "treatment with insulin" and "improvement in pain"."""
    if vague.kind == "action":
        return joiner == "with" or role == "comparison"
    if vague.kind == "result":
        return joiner in ("in", "on")
    return core.startswith("diabet") and bool(re.search(r"\btype\b|\bt[12]", text))


def _broad_heading(name: str, role: str, vocabulary: Vocabulary) -> Vague | None:
    """A whole family of diseases, such as lung diseases, is offered its best-known members."""
    if role == "outcome" or not name.endswith(("disease", "diseases", "disorder", "disorders")):
        return None
    for concept in vocabulary.lookup(name)[:1]:
        if concept.is_under("C", "F03") and len(vocabulary.narrower(concept)) >= _MANY_NARROWER:
            members = vocabulary.narrower(concept, depth=1)
            members.sort(key=lambda member: -len(vocabulary.narrower(member)))
            return Vague("broad", tuple(member.heading for member in members[:_MOST_CHOICES]))
    return None
