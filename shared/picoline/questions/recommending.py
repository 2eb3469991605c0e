"""Chooses the framework that suits a question, and says why."""

from dataclasses import dataclass

from picoline.core.frameworks import Framework, framework_named
from picoline.core.messages import _
from picoline.core.ports.vocabulary import Vocabulary
from picoline.questions.fields import read_roles
from picoline.questions.roles import Reading
from picoline.questions.words import CUES, Span, Word, read_words

_REASONS = {
    "BeHEMoTh": _("It looks for models or theories."),
    "PCC": _("It maps what has been written on a topic."),
    "CIMO": _("It asks how or why something works."),
    "SPIDER": _("It asks for qualitative or mixed-methods research."),
    "PerSPEcTiF": _("It asks how an intervention looks to those it concerns."),
    "PICo": _("It asks about people's experiences or views."),
    "PIRD": _("It asks how well a test finds a condition."),
    "CoCoPop": _("It asks how common a condition is."),
    "PFO": _("It asks what predicts the course of a condition."),
    "PECO": _("It asks about the effect of an exposure."),
    "PEO": _("It asks about a cause or a risk."),
    "ECLIPSE": _("It asks about policy or the running of a service."),
    "SPICE": _("It evaluates a service."),
    "PICOT-D": _("It measures a change of practice with digital data."),
    "PICOTS-ComTeC": _("It asks about a digital health intervention."),
    "PICOS": _("It is limited to certain study designs."),
    "PICOC": _("It asks about an effect that depends on context."),
    "PICOTS": _("It asks about an effect over a set period, in a setting."),
    "PICOT": _("It asks about an effect over a set period."),
    "PICO": _("PICO suits questions about a treatment, and nothing here calls for another framework."),
}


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
    if name is None:
        return Recommendation(framework_named("PICO"), _REASONS["PICO"], None)
    return Recommendation(framework_named(name), _REASONS[name], text[slice(*cues[name])])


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
