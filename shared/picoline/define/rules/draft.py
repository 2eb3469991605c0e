"""The fields while one message works on them, and what must be said about it."""

import re

from picoline.core.messages import say, to_say
from picoline.define.engine import Situation, Value
from picoline.define.guidance.fields import FieldWords
from picoline.define.rules.english import Phrase

UNPLACED = to_say(
    "I did not put “{words}” in any field. If it matters, name its field ({keys}), as in “{key}: …”."
)
NO_SUCH_FIELD = to_say(
    "{framework} has no field for “{words}”, so I did not save it. Its fields are {labels}."
)
NOT_FOUND = to_say("I could not find “{words}” in any field.")
_DISTORTED = to_say(
    "“{label}” says only “{value}”, which is not all that you meant: I could not translate "
    "“{words}”. Please give the whole field in English (“{key}: …”)."
)
_UNTRANSLATED = to_say("I could not translate “{words}”, so I left it out. Please give it in English.")
_LONGEST_QUOTE = 120


class Draft:
    def __init__(self, situation: Situation) -> None:
        self.framework = situation.framework
        self.language = situation.language
        self.words = FieldWords(self.language)
        self.field = {field.key: field for field in self.framework.fields}
        self.values = {key: value for key, value in situation.fields.items() if key in self.field}
        self.touched: set[str] = set()
        self.warnings: list[str] = []
        self.is_new = False
        self._by_hand = situation.by_hand

    def start_again(self) -> None:
        """What the user edited by hand stays until they change it."""
        self.values = {key: value for key, value in self.values.items() if key in self._by_hand}
        self.is_new = True

    def put(self, key: str, phrase: Phrase) -> None:
        if phrase.value is None:
            self.report_lost(phrase.lost)
            return
        self.values[key] = phrase.value
        self.touched.add(key)
        if phrase.lost:
            label = self.words.label(self.field[key])
            self.warn(_DISTORTED, ", ".join(phrase.lost), label=label, value=phrase.text, key=key)

    def join(self, key: str, phrase: Phrase, link: str) -> None:
        old, new = self.values.get(key), phrase.value
        if old and new and self.find(new.text, key):
            self.put(key, Phrase(old, phrase.lost))
        elif old and new:
            self.revise(key, f"{old.text} {link} {new.text}", phrase, "+")
        else:
            self.put(key, phrase)

    def revise(self, key: str, text: str, phrase: Phrase, sign: str) -> None:
        """A value made from two messages shows the user's words from both."""
        old = self.values[key]
        added = phrase.value.original if phrase.value else None
        original = (
            f"{old.original or old.text} {sign} {added or phrase.text}" if old.original or added else None
        )
        self.put(key, Phrase(Value(text, original), phrase.lost))

    def clear(self, key: str) -> None:
        self.values.pop(key, None)
        self.touched.add(key)

    def find(self, words: str, only_in: str | None = None) -> tuple[str, re.Match[str]] | None:
        """The field that holds these words; one that holds nothing else comes first."""
        pattern = re.compile(rf"(?<![\w-]){re.escape(words)}(?![\w-])", re.IGNORECASE)
        keys = sorted(self.values, key=lambda key: len(self.values[key].text)) if words else []
        found = ((key, pattern.search(self.values[key].text)) for key in keys if only_in in (None, key))
        return next(((key, match) for key, match in found if match), None)

    def report_lost(self, lost: tuple[str, ...]) -> None:
        if lost:
            self.warn(_UNTRANSLATED, ", ".join(lost))

    def warn(self, template: str, words: str, **blanks: str) -> None:
        defaults = {
            "framework": self.framework.name,
            "labels": ", ".join(map(self.words.label, self.framework.fields)),
            "keys": ", ".join(self.field),
            "key": next((key for key in self.field if key not in self.values), self.framework.keys[-1]),
        }
        quoted = words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…"
        warning = say(self.language, template, words=quoted, **defaults | blanks)
        if warning not in self.warnings:
            self.warnings.append(warning)
