"""Puts one turn's extraction into a project that may have changed since the turn began."""

from collections.abc import Mapping
from dataclasses import replace

from picoline.core.messages import say, to_say
from picoline.core.projects import Entry, Project
from picoline.define.engine import Answer, Situation, Value
from picoline.define.english import MAX_FIELD_LENGTH, in_english, key_in
from picoline.language.translation import Translators

_OVERTAKEN = to_say("{key} was set to “{text}” by another message at the same time. This one replaced it.")
_DROPPED = to_say("{key} is now empty. It was “{text}”.")


def admitted(answer: Answer, situation: Situation, translators: Translators) -> Answer:
    """Only English values of this framework. Where one is refused, the saved value stays."""
    if answer.fields is None:
        return answer
    fields: dict[str, Value] = {}
    warnings, on_purpose, refused = list(answer.warnings), set(answer.changed_on_purpose), set()
    for name, value in answer.fields.items():
        key, text = key_in(situation.framework, name), " ".join(value.text.split())
        values = {"key": name[:60], "text": text[:200], "framework": situation.framework.name}
        if key is None:
            warnings.append(
                say(
                    situation.language, "{framework} has no field {key}, so “{text}” was not saved.", **values
                )
            )
        elif value == situation.fields.get(key):
            fields[key] = value
        elif len(text) <= MAX_FIELD_LENGTH and (
            english := in_english(replace(value, text=text), translators)
        ):
            fields[key] = english
        else:
            warnings.append(
                say(
                    situation.language,
                    "{key}: “{text}” could not be put into English, so it was not saved.",
                    **values,
                )
            )
            refused.add(key)
    if fields:
        fields |= {key: value for key, value in situation.fields.items() if key in refused}
    return replace(
        answer, fields=fields, changed_on_purpose=frozenset(on_purpose - refused), warnings=warnings
    )


def merge(project: Project, before: Mapping[str, Entry], answer: Answer, situation: Situation) -> list[str]:
    """Applies only what this turn changed against `before`, so a racing turn keeps its own changes."""
    if answer.fields is None:
        return []
    entries, warnings = project.entries(), []
    for key in situation.framework.keys:
        old, current, value = before.get(key), entries.get(key), answer.fields.get(key)
        text, on_purpose = value.text if value else "", key in answer.changed_on_purpose
        if text == (old.text if old else "") or (current and current.text == text):
            continue
        raced = current != old
        if not text and (raced or not (answer.fields or on_purpose)):
            continue
        if current and current.by_hand and (raced or not on_purpose):
            if text:
                warnings.append(
                    say(
                        situation.language,
                        "{key} stays as you edited it. To change it, write “{key}: {text}”.",
                        key=key,
                        text=text,
                    )
                )
            continue
        if current and (raced or not (text or on_purpose)):
            lost = _OVERTAKEN if raced else _DROPPED
            warnings.append(say(situation.language, lost, key=key, text=current.text))
        entries[key] = Entry(text=text, original=value.original if value else None)
    project.set_entries(entries)
    return warnings
