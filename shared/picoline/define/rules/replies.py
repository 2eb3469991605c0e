"""Writes the reply, and reads earlier ones back: they are the dialogue's only memory."""

from collections.abc import Iterable, Sequence

from picoline.core.frameworks import FrameworkField
from picoline.core.ports.model import Turn
from picoline.define.guidance.prompts import missing_fields
from picoline.define.rules.draft import Draft


def declined(draft: Draft, history: Sequence[Turn]) -> set[str]:
    """The fields left empty on purpose since the question was last asked anew."""
    keys: set[str] = set()
    notices = {_left_empty(draft, key): key for key in draft.field}
    for line in (line for turn in history if turn.role == "assistant" for line in turn.text.splitlines()):
        if line in (draft.words.say("question"), draft.words.say("restarted")):
            keys.clear()
        elif line in notices:
            keys.add(notices[line])
    return keys


def last_set(draft: Draft, history: Sequence[Turn]) -> str | None:
    reply = next((turn.text for turn in reversed(history) if turn.role == "assistant"), "")
    keys = [key for key in draft.field if f"\n{_line_start(draft, key)}" in reply]
    return keys[0] if len(keys) == 1 else None


def write_reply(draft: Draft, kind: str, skipped: set[str], asked: str | None) -> tuple[str, str | None]:
    """The reply, and the field it asks about."""
    missing = missing_fields(draft.framework, {*draft.values, *skipped})
    if not draft.touched and not draft.is_new:
        missing.sort(key=lambda field: field.key != asked)
    closing = _question(draft, missing[0]) if missing else _conclusion(draft)
    return f"{_opening(draft, kind)}\n\n{closing}", missing[0].key if missing else None


def _opening(draft: Draft, kind: str) -> str:
    words = draft.words
    if draft.touched:
        filled = draft.touched & draft.values.keys()
        lines = [words.say("question" if draft.is_new else "noted")] if filled else []
        lines += _listed(draft, draft.values if draft.is_new else filled)
        return "\n".join([*lines, *(_left_empty(draft, key) for key in sorted(draft.touched - filled))])
    if kind == "help":
        return _help(draft)
    if kind in ("greeting", "summary"):
        if not draft.values:
            return words.say("greeting", framework=draft.framework.name)
        heading = words.say("greeting_again" if kind == "greeting" else "summary")
        return "\n".join([heading, *_listed(draft, draft.values)])
    return words.say("restarted" if draft.is_new else kind if kind in ("thanks", "agreed") else "unchanged")


def _help(draft: Draft) -> str:
    words, fields = draft.words, draft.framework.fields
    spare = next(field for field in fields if field.key not in draft.framework.searched)
    return words.say(
        "help",
        framework=draft.framework.name,
        labels=", ".join(map(words.label, fields)),
        labelled=words.labelled(fields[0], words.examples[fields[0].role][0]),
        change=words.command("change", fields[-1], words.examples[fields[-1].role][0]),
        remove=words.command("remove", spare),
    )


def _question(draft: Draft, field: FrameworkField) -> str:
    words = draft.words
    question = (
        f"{words.asks[field.role]} {words.say('such_as', examples=', '.join(words.examples[field.role]))}"
    )
    return question if field.key in draft.framework.searched else f"{question} {words.say('optional')}"


def _conclusion(draft: Draft) -> str:
    words, framework = draft.words, draft.framework
    needed = [draft.field[key] for key in framework.searched if key not in draft.values]
    if not needed:
        return words.say("complete", framework=framework.name)
    labels = ", ".join(map(words.label, needed))
    return words.say("too_broad", framework=framework.name, labels=labels, labelled=f"{needed[0].key}: …")


def _listed(draft: Draft, keys: Iterable[str]) -> list[str]:
    values = ((key, draft.values[key]) for key in sorted(keys, key=draft.framework.keys.index))
    return [
        _line_start(draft, key) + (f"{value.text} ({value.original})" if value.original else value.text)
        for key, value in values
    ]


def _line_start(draft: Draft, key: str) -> str:
    return f"- {draft.words.label(draft.field[key])}: "


def _left_empty(draft: Draft, key: str) -> str:
    return draft.words.say("left_empty", label=draft.words.label(draft.field[key]))
