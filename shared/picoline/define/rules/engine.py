"""One turn of the dialogue: find what the message asks for, do it, and say what comes next."""

import re
from collections.abc import Callable
from functools import cache

from picoline.core.ports.vocabulary import Vocabulary
from picoline.define.engine import Answer, Situation
from picoline.define.rules.acts import Act, acts_in, any_name
from picoline.define.rules.draft import Draft
from picoline.define.rules.editing import Editor
from picoline.define.rules.placing import Placer
from picoline.define.rules.replies import declined, last_set, write_reply
from picoline.language.folding import fold_in_place, visible
from picoline.language.translation import Translators

_ENDS_OF_A_VALUE = " \t\r\n,;|*•"
# "Vitamin C: does it work?" holds no label.
_TAKES_A_LETTER = re.compile(r"(?:vitamin|hepatitis|protein|group|type|troponin|cystatin|omega) $")


class RulesEngine:
    name = "rules"

    def __init__(self, vocabulary: Vocabulary, translators: Translators) -> None:
        self._vocabulary = vocabulary
        self._translators = translators

    def answer(self, situation: Situation, on_text: Callable[[str], None]) -> Answer:
        message = visible(situation.message.replace("\0", "")).replace("\xa0", " ")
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


def split_labels(message: str) -> tuple[str, list[Act]]:
    """What stands before the first label, and a "set" for each label."""
    folded = fold_in_place(message)
    labels: list[re.Match[str]] = []
    for match in _label().finditer(folded):
        before = folded[max(0, match.start() - 12) : match.start()]
        opens = not before.strip() or before.rstrip(" \t*")[-1:] in "\n,;.?!|•-)"
        follows = labels and match["sign"] == labels[0]["sign"] != "-" and not _TAKES_A_LETTER.search(before)
        if opens or follows or (len(match["name"]) > 3 and before.endswith((" and ", " and the "))):
            labels.append(match)
    if not labels:
        return message, []
    ends = [*(label.start() for label in labels[1:]), len(message)]
    acts = []
    for label, end in zip(labels, ends, strict=True):
        name, value = message[slice(*label.span("name"))], _value(message[label.end() : end])
        acts.append(Act("set", f"{name}: {value}", field=name, new=value))
    return _value(message[: labels[0].start()]), acts


def _value(text: str) -> str:
    without_next_marker = re.sub(r"(?:^|\n)[ \t]{0,8}(?:-|\d[.)])[ *]{1,4}$", "", text)
    value = " ".join(without_next_marker.strip(_ENDS_OF_A_VALUE).split())
    return re.sub(r",? and(?: the)?$", "", value)


@cache
def _label() -> re.Pattern[str]:
    name = rf"(?<![\w/-])ה?(?P<name>{any_name()})(?: ?\([\w ]{{1,30}}\))?"
    return re.compile(rf"{name}\*{{0,2}} ?(?P<sign>[:=]|(?<= )[-–](?= ))")
