"""One turn of the dialogue: find what the message asks for, do it, and say what comes next."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

from picoline.core.ports.vocabulary import Vocabulary
from picoline.define.engine import Answer, Situation
from picoline.define.rules.acts import (
    CUES,
    Act,
    acts_in,
    any_name,
    begins_a_question,
    is_skip,
    key_for,
    key_named,
)
from picoline.define.rules.draft import NO_SUCH_FIELD, NOT_FOUND, UNPLACED, Draft
from picoline.define.rules.english import English, Phrase, Span
from picoline.define.rules.placing import Placer, is_measure
from picoline.define.rules.replies import declined, last_set, write_reply
from picoline.language.folding import fold_in_place, visible
from picoline.language.translation import Translators
from picoline.questions import read_question

_ENDS_OF_A_VALUE = " \t\r\n,;|*•"
# "Vitamin C: does it work?" holds no label.
_TAKES_A_LETTER = re.compile(r"(?:vitamin|hepatitis|protein|group|type|troponin|cystatin|omega) $")

_LOOSE_END = re.compile(r"^(?:and|or|with|,) |(?: (?:and|or|with)|,)(?= (?:and|or)\b|$)")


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


@dataclass(frozen=True)
class Editor:
    situation: Situation
    draft: Draft
    placer: Placer
    vocabulary: Vocabulary
    translators: Translators

    def apply(self, act: Act) -> None:
        key = key_named(act.field, self.draft.framework) if act.field else None
        if act.kind == "compare" and " in terms of " in act.new:
            comparison, _, outcome = act.new.partition(" in terms of ")
            self.apply(Act("set", outcome, field="outcome", new=outcome))
            act = replace(act, new=comparison)
        if act.kind == "compare":
            key = key_for("comparison", self.draft.framework)
        if key:
            self._edit_field(key, act)
        elif act.field or act.kind == "compare":
            self.draft.warn(NO_SUCH_FIELD, act.text)
        elif (
            act.kind == "skip" and self.situation.asked in self.draft.field.keys() - self.draft.values.keys()
        ):
            self.draft.clear(str(self.situation.asked))
        elif act.kind == "restart":
            self.draft.start_again()
        elif act.kind == "statement":
            self._read(self._english(act.text))
        elif act.old:
            self._replace(act)
        elif act.new:
            self._follow_up(act)

    def _english(self, text: str) -> English:
        return English(text, self.situation.language, self.translators, self.vocabulary)

    def _edit_field(self, key: str, act: Act) -> None:
        if act.kind == "clear" or (act.new and is_skip(act.new)):
            self.draft.clear(key)
        elif act.kind == "add":
            self.placer.add(self._english(act.new).whole(), key)
        elif act.new:
            self.draft.put(key, self._english(act.new).whole())

    def _read(self, english: English) -> None:
        reading = read_question(english.text, self.draft.framework, self.vocabulary)
        reading = {key: spans for key, spans in reading.items() if spans}
        if self.draft.values and CUES("refers_back").match(english.text):
            self._take_parts(english, self._recognised(english, reading))
        elif self._is_whole_question(english.text, reading):
            self._take_question(english, reading)
        elif begins_a_question(english.text) and (reading or english.text.endswith("?")):
            known = self._recognised(english, reading)
            self._take_parts(english, {key: known[key] for key in known if key not in self.draft.values})
        else:
            self.placer.answer(english.whole())

    def _recognised(self, english: English, reading: dict[str, list[Span]]) -> dict[str, list[Span]]:
        """Without "it", and without the subject of a question that is not about health."""
        return {key: spans for key, spans in reading.items() if self.placer.kind(english.phrase(spans).text)}

    def _is_whole_question(self, text: str, reading: dict[str, list[Span]]) -> bool:
        """An answer such as "pain after surgery" can also be read as two fields, so more is needed."""
        if len(reading) < 2:
            return False
        if begins_a_question(text):
            return True
        if not self.draft.values:
            return len(reading) > 2 or not self.placer.is_one_population(text)
        if sum(bool(self.placer.kind(text[slice(*spans[0])])) for spans in reading.values()) > 2:
            return not is_measure(text)
        is_searchable = reading.keys() >= set(self.draft.framework.searched)
        return is_searchable and (text.endswith("?") or bool(CUES("joins_two_fields").search(text)))

    def _take_question(self, english: English, reading: dict[str, list[Span]]) -> None:
        if any(english.phrase(spans).value for spans in reading.values()):
            self.draft.start_again()
        self._take_parts(english, reading)

    def _take_parts(self, english: English, reading: dict[str, list[Span]]) -> None:
        for key, spans in reading.items():
            self.draft.put(key, english.phrase(spans))
        for span in leftovers(english.text, (span for spans in reading.values() for span in spans)):
            phrase = english.phrase([span])
            self.draft.report_lost(phrase.lost)
            if phrase.value:
                self.draft.warn(UNPLACED, phrase.value.original or phrase.text)

    def _follow_up(self, act: Act) -> None:
        english = self._english(act.new)
        if begins_a_question(english.text) or not self.draft.values:
            self._read(english)
        elif act.kind == "add":
            self.placer.add(english.whole())
        else:
            self.placer.correct(english.whole(), prefer_last=act.kind == "meant")

    def _replace(self, act: Act) -> None:
        whole = self._english(act.text)
        if begins_a_question(whole.text) or whole.text.endswith("?") or not self.draft.values:
            self._read(whole)
            return
        old, new = self._english(act.old).whole(), self._english(act.new).whole()
        found = None if old.lost else self.draft.find(old.text)
        if found is None:
            self.draft.warn(NOT_FOUND, act.old)
            if act.new:
                self.draft.warn(UNPLACED, act.new)
        elif act.new and new.value is None:
            self.draft.report_lost(new.lost)
        else:
            self._swap(*found, new, old)

    def _swap(self, key: str, match: re.Match[str], new: Phrase, old: Phrase) -> None:
        rest = match.string[: match.start()], match.string[match.end() :]
        text = " ".join(new.text.join(rest).split())
        if not text:
            self.draft.clear(key)
        elif text == new.text:
            self.draft.put(key, new)
        elif new.value:
            self.draft.revise(key, text, new, "→")
        else:
            self.draft.revise(key, _LOOSE_END.sub("", text), replace(old, lost=()), "−")


def leftovers(text: str, placed: Iterable[Span]) -> list[Span]:
    """Neighbouring words come as one span."""
    taken = {index for start, end in placed for index in range(start, end)}
    spans: list[Span] = []
    for word in re.finditer(r"\w[\w-]*", text):
        if word.start() in taken or CUES("scaffold").fullmatch(word[0]):
            continue
        start = spans.pop()[0] if spans and spans[-1][1] + 1 == word.start() else word.start()
        spans.append((start, word.end()))
    return spans
