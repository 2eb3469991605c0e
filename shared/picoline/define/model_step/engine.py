"""The chat engine that asks a model."""

from collections.abc import Callable

from picoline.core.messages import say
from picoline.core.ports.model import Model, Request, Turn
from picoline.core.prompting import LANGUAGE_NAMES, as_document, render
from picoline.define.engine import Answer, Situation, unheard
from picoline.define.model_step.checking import Checker
from picoline.define.model_step.replies import MessageStream, read_proposal, schema_for
from picoline.language.translation import Translators


class ModelEngine:
    def __init__(self, model: Model, translators: Translators) -> None:
        self._model = model
        self._translators = translators

    @property
    def name(self) -> str:
        return self._model.name

    def answer(self, situation: Situation, on_text: Callable[[str], None]) -> Answer:
        request, stream = _request(situation), MessageStream(on_text)
        reply = (
            self._model.generate(request) if on_text is unheard else self._model.stream(request, stream.feed)
        )
        if proposal := read_proposal(reply.text):
            answer = Checker(situation, self._translators).check(proposal)
        else:
            warnings = [
                say(
                    situation.language,
                    "No fields could be read from the model's reply, so the saved ones stay.",
                )
            ]
            answer = Answer(reply.text.strip(), None, asked=situation.asked, warnings=warnings)
        stream.show(answer.message)
        return answer


def _request(situation: Situation) -> Request:
    """All that the user wrote travels as data. The instructions hold only the framework and language."""
    system = render("define.j2", framework=situation.framework, language=LANGUAGE_NAMES[situation.language])
    data = {
        "history": [{"role": turn.role, "text": turn.text} for turn in situation.history],
        "saved_fields": {key: value.text for key, value in situation.fields.items()},
        "edited_by_hand": sorted(situation.by_hand),
        "last_asked": situation.asked,
        "message": situation.message,
    }
    return Request(system, [Turn("user", as_document(data))], schema_for(situation.framework))
