"""Turns what the model proposes into what the user's words support."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, StringConstraints

from picoline.core.frameworks import FrameworkField
from picoline.core.messages import say
from picoline.define.engine import Answer, Situation, Value
from picoline.define.english import key_in, translated
from picoline.language.cues import Cues, tables
from picoline.language.folding import fold
from picoline.language.quantities.numbers import number_words, numbers_in
from picoline.language.translation import Translators

_PLACEHOLDERS = {"", "n/a", "null", "unknown", "not specified", "unspecified", "not stated", "-"}

CUES = Cues(__file__)
_NUMBER = re.compile(r"(?<![\w.])(?<![a-z]-)\d+(?:\.\d+)?")
_TYPE = re.compile(r"\btype[- ](i{1,3})\b")
_FILLERS = frozenset({"the", "and", "with", "for", "who", "patients", "people"})


def _filled(fields: Any) -> Any:
    if not isinstance(fields, dict):
        return fields or {}
    return {key: text for key, text in fields.items() if str(text or "").strip().lower() not in _PLACEHOLDERS}


Fields = Annotated[dict[str, str], BeforeValidator(_filled)]


class Proposal(BaseModel):
    message: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    framework_data: Fields = {}
    original_fields: Fields = {}
    changed: list[str] | None = None
    asked: str | None = None


class Checker:
    def __init__(self, situation: Situation, translators: Translators) -> None:
        self._situation = situation
        self._translators = translators
        earlier = [turn.text for turn in reversed(situation.history) if turn.role == "user"]
        self._said = [situation.message, *earlier]
        # "Yes" makes the words of the last question the user's own.
        agrees = CUES("agreement").match(folded(situation.message))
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


def folded(text: str) -> str:
    return " ".join(fold(text).split())


def quoted_from(quote: str, text: str) -> str | None:
    """The words of `text` that `quote` repeats, whatever its case and spacing."""
    words = r"\s+".join(map(re.escape, quote.split()))
    found = re.search(rf"(?<![^\Wא-ת]){words}(?!\w)", text, re.IGNORECASE) if words else None
    return found[0] if found else None


def additions(english: str, source: str) -> list[str]:
    """The numbers and qualifiers of a value for which `source`, in any of the languages, has no ground."""
    value, source = (
        _TYPE.sub(lambda roman: f"type {len(roman[1])}", _plain_numbers(english)),
        _plain_numbers(source),
    )
    added = [
        found[0]
        for said, grounds in tables(__file__, "qualifiers.toml").items()
        if (found := re.search(rf"\b(?:{said})\b", value))
        and not re.search(rf"\b(?:{said})\b|{grounds}", source)
    ]
    stated = numbers_in(source.upper()) | _spelt(source)  # Roman numerals are read only in capitals.
    added += [number for number in _NUMBER.findall(value) if float(number) not in stated]
    return list(dict.fromkeys(added))


def asks_for(field: FrameworkField, old: str, new: str, message: str) -> bool:
    """Whether the message holds what the change brings, or asks for what it removes."""
    said, before, after = _stems(message), _stems(old), _stems(new)
    if brought := after - before:
        return 2 * len(brought & said) > len(brought)
    named = names(field, message)
    if named and after and after <= said:
        return True
    return bool(
        CUES("removal").search(folded(message))
        and (named or (before - after) & said or (after and after <= said))
    )


def names(field: FrameworkField, message: str) -> bool:
    """By label, or by key as in "C: placebo" and "clear C". A key alone may be a word, as "I" is."""
    key, text = re.escape(field.key), " ".join(message.split())
    return bool(re.search(rf"\b{key} ?[:=]| {key}(?:[.!,]|$)", text)) or field.label.lower() in folded(text)


def _spelt(source: str) -> set[float]:
    """As `spelt_numbers`, for a text that may have been typed without diacritics."""
    words = [*number_words("counts").items(), *number_words("implies").items()]
    return {value for value, names in words if re.search(rf"\b[א-ת]?(?:{fold(names)})\b", source)}


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", folded(text))
    return {w.removesuffix("s")[:6] for w in words if (len(w) > 2 or w.isdigit()) and w not in _FILLERS}


def _plain_numbers(text: str) -> str:
    ungrouped = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", folded(text))
    return re.sub(r"(?<=\d),(?=\d)", ".", ungrouped)
