"""One turn of the dialogue: find what the message asks for, do it, and say what comes next."""

import re
import unicodedata
from collections.abc import Callable

from picoline.define.engine import Answer, Situation
from picoline.define.rules.cues import acts_in
from picoline.define.rules.draft import Draft
from picoline.define.rules.editing import Editor
from picoline.define.rules.labels import split_labels
from picoline.define.rules.placing import Placer
from picoline.define.rules.replies import declined, last_set, write_reply
from picoline.ports.vocabulary import Vocabulary
from picoline.terms.translation import Translators

_INVISIBLE = re.compile("[\0\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class RulesEngine:
    name = "rules"

    def __init__(self, vocabulary: Vocabulary, translators: Translators) -> None:
        self._vocabulary = vocabulary
        self._translators = translators

    def answer(self, situation: Situation, on_text: Callable[[str], None]) -> Answer:
        message = unicodedata.normalize("NFC", _INVISIBLE.sub("", situation.message)).replace("\xa0", " ")
        free_text, labelled = split_labels(message)
        acts = [*(acts_in(free_text) if free_text or not labelled else []), *labelled]

        draft = Draft(situation)
        placer = Placer(draft, self._vocabulary, situation.asked, last_set(draft, situation.history))
        editor = Editor(situation, draft, placer, self._vocabulary, self._translators)
        for act in acts:
            editor.apply(act)

        skipped = set() if draft.is_new else declined(draft, situation.history)
        skipped |= draft.touched - draft.values.keys()
        reply, asked = write_reply(draft, acts[-1].kind, skipped, situation.asked)
        for line in reply.splitlines(keepends=True):
            on_text(line)
        fields = draft.values if draft.touched or draft.is_new else None
        return Answer(reply, fields, frozenset(draft.touched), asked, draft.warnings, frozenset(skipped))
