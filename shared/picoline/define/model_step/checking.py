"""Turns what the model proposes into what the user's words support."""

import re

from picoline.core.frameworks import FrameworkField
from picoline.core.messages import say
from picoline.define.engine import Answer, Situation, Value
from picoline.define.english import key_in, translated
from picoline.define.model_step.evidence import additions, asks_for, folded, names, quoted_from
from picoline.define.model_step.replies import Proposal
from picoline.language.translation import Translators

_AGREEMENT = re.compile(r"(?:yes|yeah|correct|exactly|ok|okay|ano|jo|presne|כן|נכון|בדיוק)\b")


class Checker:
    def __init__(self, situation: Situation, translators: Translators) -> None:
        self._situation = situation
        self._translators = translators
        earlier = [turn.text for turn in reversed(situation.history) if turn.role == "user"]
        self._said = [situation.message, *earlier]
        # "Yes" makes the words of the last question the user's own.
        agrees = _AGREEMENT.match(folded(situation.message))
        self._agreed = [t.text for t in situation.history[-1:] if agrees and t.role == "assistant"]
        self._warnings: list[str] = []

    def check(self, proposal: Proposal) -> Answer:
        situation, framework = self._situation, self._situation.framework
        fields: dict[str, Value] = {}
        refused = set()
        for name, text in proposal.framework_data.items():
            key = key_in(framework, name) or name
            if value := self._supported(key, " ".join(text.split()), proposal.original_fields.get(name, "")):
                fields[key] = value
            else:
                refused.add(key)
        if fields:
            fields |= {key: value for key, value in situation.fields.items() if key in refused}
        claimed = {key_in(framework, name) for name in proposal.changed or []} - refused
        confirmed = (
            f.key for f in framework.fields if f.key in claimed and self._asked_for(f, fields.get(f.key))
        )
        return Answer(
            message=proposal.message,
            fields=fields,
            changed_on_purpose=frozenset(confirmed),
            asked=key_in(framework, proposal.asked or ""),
            warnings=self._warnings,
        )

    def _supported(self, key: str, text: str, quote: str) -> Value | None:
        saved = self._situation.fields.get(key)
        if saved and saved.text == text:
            return saved
        words = next(filter(None, (quoted_from(quote[:1000], said) for said in self._said)), None)
        original = self._original(text, words)
        # A translation answers to the words it translates, so a number elsewhere is no excuse.
        sources = [words] if words and original else self._said
        grounds = f"{self._with_english([*sources, *self._agreed])}\n{_text(saved)}"
        if not (added := additions(text, grounds)):
            return Value(text, original)
        language = self._situation.language
        self._warnings.append(
            say(
                language,
                "{key}: the model's “{text}” adds what you did not write ({added}), so it was not used.",
                key=key[:60],
                text=text[:200],
                added=", ".join(added),
            )
        )
        return translated(words, self._translators) if words else None

    def _original(self, text: str, words: str | None) -> str | None:
        """The user's own words behind a translation: the checked quote, or else what the rules point at."""
        message, detect = self._situation.message, self._translators.detect
        if words:
            foreign = self._situation.language != "en" or detect(words) != "en"
            return words if foreign and words.lower() != text.lower() else None
        if detect(message) == "en" or quoted_from(text[:1000], message):
            return None
        rendering = self._translators.to_english(message)
        start = rendering.english.lower().find(text.lower())
        return (rendering.original(start, start + len(text)) if start >= 0 else None) or message

    def _asked_for(self, field: FrameworkField, value: Value | None) -> bool:
        message, new = self._situation.message, _text(value)
        old = _text(self._situation.fields.get(field.key))
        if asks_for(field, old, new, self._with_english([message, *self._agreed])):
            return True
        # Where the rules cannot translate the quoted words, the message must name the field or answer for it.
        unknown = (
            value
            and value.original
            and value.original in message
            and not translated(value.original, self._translators)
        )
        return bool(unknown and (names(field, message) or self._situation.asked == field.key))

    def _with_english(self, texts: list[str]) -> str:
        language = self._situation.language
        return "\n".join(f"{text}\n{self._translators.to_english(text, language).english}" for text in texts)


def _text(value: Value | None) -> str:
    return value.text if value else ""
