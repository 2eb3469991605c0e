"""Chooses the framework that suits a question, and says why."""

from dataclasses import dataclass

from picoline.core.frameworks import Framework, framework_named
from picoline.core.ports.vocabulary import Vocabulary
from picoline.questions.fields import read_roles
from picoline.questions.roles import Reading
from picoline.questions.words import CUES, Span, Word, read_words


@dataclass(frozen=True)
class Recommendation:
    framework: Framework
    reason: str
    cue: str | None
    """The words of the text that decided it."""


def recommend(text: str, vocabulary: Vocabulary) -> Recommendation:
    words = read_words(text, vocabulary)
    reading = read_roles(words)
    cues = _cues(words, reading)
    name = next((name for name in CUES.each("frameworks") if name in cues), None)
    if name is None and reading.has("time"):
        name = "PICOTS" if reading.has("setting") else "PICOT"
        cues[name] = reading.spans["time"][0]
    framework = framework_named(name or "PICO")
    return Recommendation(framework, framework.reason, text[slice(*cues[name])] if name else None)


def _cues(words: list[Word], reading: Reading) -> dict[str, Span]:
    cues: dict[str, Span] = {}
    for hit in CUES.hits("frameworks", [word.text for word in words]):
        # "Exposure therapy" and "theory of mind" are names, not kinds of question.
        if not (
            hit.after < len(words) and words[hit.after].continues and words[hit.after].kind == "treatment"
        ):
            cues.setdefault(hit.name, (words[hit.first].start, words[hit.after - 1].end))
    if not reading.has("counted") and reading.has("intervention"):
        cues.pop("CoCoPop", None)  # "Does aspirin reduce the incidence of stroke?" is about a treatment.
    return cues
