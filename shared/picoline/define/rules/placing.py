"""Finds the field for a phrase that came without one."""

import re
from dataclasses import dataclass, replace

from picoline.core.ports.vocabulary import Vocabulary
from picoline.define.engine import Value
from picoline.define.guidance.fields import missing_fields
from picoline.define.rules.acts import CUES, could_answer, key_for
from picoline.define.rules.draft import UNPLACED, Draft
from picoline.define.rules.english import Phrase
from picoline.language.negation import scopes
from picoline.questions import role_of

_RUN_UP = re.compile(r"^(?:in|among|with|to|for|maybe|probably|i think|it is|it's|mainly) ", re.IGNORECASE)

_MORE_ON_THEM = re.compile(r"$| (?:with|without|who|aged|over|under|after|in|on|at|undergoing|\(|\d)")
_DURATION = re.compile(r"(?:\w+ ){0,2}[\d–-]* ?(?:hour|day|week|month|year)s?(?: of follow-up)?")


@dataclass(frozen=True)
class Placer:
    draft: Draft
    vocabulary: Vocabulary
    asked: str | None
    last: str | None
    """The field that the previous message set, if it set only one."""

    def answer(self, phrase: Phrase) -> None:
        """To the field that was asked about, unless it is plainly something else."""
        phrase = _without_run_up(phrase)
        kind = self.kind(phrase.text)
        own = key_for(kind, self.draft.framework)
        if self._fits(kind, self.asked):
            self._put(self.asked, phrase)
        elif kind == "condition" and own in self.draft.values:
            self._place_condition(str(own), phrase)
        elif own in self.draft.values and kind != "population" and not self.asked:
            self._put(self._empty_for(kind), phrase)
        else:
            self._put(own or (None if self.draft.values else self._empty_for(kind)), phrase)

    def correct(self, phrase: Phrase, *, prefer_last: bool) -> None:
        phrase = _without_run_up(phrase)
        kind = self.kind(phrase.text)
        own = key_for(kind, self.draft.framework)
        if prefer_last and self._suits_last(kind):
            self._put(self.last, phrase)
        else:
            self._put(own or (self.asked if self._fits(kind, self.asked) else None), phrase)

    def add(self, phrase: Phrase, key: str | None = None) -> None:
        kind = self.kind(phrase.text)
        key = key or (self.last if self._suits_last(kind) else key_for(kind, self.draft.framework))
        if key is None:
            self._put(None, phrase)
        else:
            self.draft.join(key, phrase, "and" if self.draft.field[key].role == "outcome" else "or")

    def is_one_population(self, text: str) -> bool:
        people = split_people(text)
        return bool(people) and not re.search(r"\?|,|\b(?:treated|receiving|taking|given)\b", text)

    def kind(self, text: str) -> str | None:
        """A role, with people ("population") told from a disease on its own ("condition")."""
        if not text:
            return None
        if split_people(text):
            return "population"
        if is_measure(text):
            return "outcome"
        if is_duration(text):
            return "time"
        role = role_of(text, self.vocabulary)
        if role == "population":
            named = self.vocabulary.mentions(text)
            return "population" if any(each.concept.is_under("M") for each in named) else "condition"
        return role

    def _fits(self, kind: str | None, key: str | None) -> bool:
        return key in self.draft.field and could_answer(kind, self.draft.field[str(key)].role)

    def _suits_last(self, kind: str | None) -> bool:
        is_outcome = self.last == key_for("outcome", self.draft.framework)
        return self._fits(kind, self.last) and not (is_outcome and kind == "intervention")

    def _empty_for(self, kind: str | None) -> str | None:
        missing = missing_fields(self.draft.framework, self.draft.values)
        return next((field.key for field in missing if kind and could_answer(kind, field.role)), None)

    def _place_condition(self, key: str, phrase: Phrase) -> None:
        """A second disease is more likely to be the outcome than a change of population."""
        outcome = key_for("outcome", self.draft.framework)
        people = split_people(self.draft.values[key].text)
        if people and not people[1]:
            self._put(key, phrase)
        else:
            self._put(None if outcome in self.draft.values else outcome, phrase)

    def _put(self, key: str | None, phrase: Phrase) -> None:
        if key is None or phrase.value is None:
            self.draft.report_lost(phrase.lost)
            if phrase.value:
                self.draft.warn(UNPLACED, phrase.value.original or phrase.text)
        elif merged := self._merged_population(key, phrase.text):
            self.draft.revise(key, merged, phrase, "→")
        else:
            self.draft.put(key, phrase)

    def _merged_population(self, key: str, text: str) -> str | None:
        """New people keep the old condition, a new condition keeps the old people, and a denial both."""
        if self.draft.field[key].role != "population" or key not in self.draft.values:
            return None
        before = self.draft.values[key].text
        if any(scope.cue[0] == 0 and scope.form == "plain" for scope in scopes(text)):
            return f"{before}, {text}"
        old, new = split_people(before), split_people(text)
        if new and not new[1]:
            if old and " with " in old[1]:
                return text + old[1][old[1].index(" with ") :]
            return f"{text} with {before}" if self.kind(before) == "condition" else None
        if old and not new and self.kind(text) == "condition":
            return f"{old[0]}{old[1].partition(' with ')[0]} with {text}"
        return None


def _without_run_up(phrase: Phrase) -> Phrase:
    if phrase.value is None or re.match(r"in (?:vitro|vivo|situ|utero)", phrase.text, re.IGNORECASE):
        return phrase
    return replace(phrase, value=Value(_RUN_UP.sub("", phrase.text), phrase.value.original))


def split_people(text: str) -> tuple[str, str] | None:
    """Splits "old people with gout" into "old people" and " with gout". None if it names no people."""
    match = CUES("described_people").match(text)
    return (match[0], text[match.end() :]) if match and _MORE_ON_THEM.match(text, match.end()) else None


def is_duration(text: str) -> bool:
    return bool(_DURATION.fullmatch(text)) and bool(re.match(r"\d|(?:one|two|three|six|a|at|over) ", text))


def is_measure(text: str) -> bool:
    return bool(CUES("measure").match(text))
