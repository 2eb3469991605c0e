"""Writes the reply, and reads earlier ones back: they are the dialogue's only memory."""

from collections.abc import Iterable, Sequence

from picoline.core.frameworks import FrameworkField
from picoline.core.messages import say, to_say
from picoline.core.ports.model import Turn
from picoline.define.guidance.fields import CHANGE, REMOVE, missing_fields
from picoline.define.rules.draft import Draft

# Stored replies are read back by these two and by `_left_empty`: reword none, in any language.
_QUESTION = to_say("Here is how I read your question:")
_RESTARTED = to_say("Let us start again.")
_ACKNOWLEDGED = {"thanks": to_say("You are welcome."), "agreed": to_say("Good.")}
_HELLO = to_say(
    "Hello! Tell me your research question in your own words, and I will sort it into {framework}."
)
_HELLO_AGAIN = to_say("Hello again! Your question so far:")
_SO_FAR = to_say("Your question so far:")
_UNCHANGED = to_say("I have changed nothing.")


def declined(draft: Draft, history: Sequence[Turn]) -> set[str]:
    """The fields left empty on purpose since the question was last asked anew."""
    keys: set[str] = set()
    notices = {_left_empty(draft, key): key for key in draft.field}
    for line in (line for turn in history if turn.role == "assistant" for line in turn.text.splitlines()):
        if line in (say(draft.language, _QUESTION), say(draft.language, _RESTARTED)):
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
    if draft.touched:
        filled = draft.touched & draft.values.keys()
        lines = [say(draft.language, _QUESTION if draft.is_new else to_say("Noted:"))] if filled else []
        lines += _listed(draft, draft.values if draft.is_new else filled)
        return "\n".join([*lines, *(_left_empty(draft, key) for key in sorted(draft.touched - filled))])
    if kind == "help":
        return _help(draft)
    if kind in ("greeting", "summary"):
        if not draft.values:
            return say(draft.language, _HELLO, framework=draft.framework.name)
        heading = _HELLO_AGAIN if kind == "greeting" else _SO_FAR
        return "\n".join([say(draft.language, heading), *_listed(draft, draft.values)])
    return say(draft.language, _RESTARTED if draft.is_new else _ACKNOWLEDGED.get(kind, _UNCHANGED))


def _help(draft: Draft) -> str:
    words, fields = draft.words, draft.framework.fields
    spare = next(field for field in fields if field.key not in draft.framework.searched)
    return say(
        draft.language,
        "I sort a research question into {framework}: {labels}. Write the whole question, answer "
        "one question at a time, or name a field (“{labelled}”). You can also say “{change}”, "
        "“{remove}” or “skip”.",
        framework=draft.framework.name,
        labels=", ".join(map(words.label, fields)),
        labelled=words.labelled(fields[0], words.examples(fields[0])[0]),
        change=words.command(CHANGE, fields[-1], words.examples(fields[-1])[0]),
        remove=words.command(REMOVE, spare),
    )


def _question(draft: Draft, field: FrameworkField) -> str:
    words = draft.words
    such_as = say(draft.language, "For example: {examples}.", examples=", ".join(words.examples(field)))
    optional = (
        [] if field.key in draft.framework.searched else [say(draft.language, "You can also say “skip”.")]
    )
    return " ".join([words.ask(field), such_as, *optional])


def _conclusion(draft: Draft) -> str:
    words, framework = draft.words, draft.framework
    needed = [draft.field[key] for key in framework.searched if key not in draft.values]
    if not needed:
        return say(
            draft.language,
            "Your {framework} question is complete. Next, build the search from it, or tell me what "
            "to change.",
            framework=framework.name,
        )
    labels = ", ".join(map(words.label, needed))
    return say(
        draft.language,
        "I have no more questions, but a {framework} search rests on {labels}, and will be too "
        "broad without that. You can fill it in at any time (“{labelled}”).",
        framework=framework.name,
        labels=labels,
        labelled=f"{needed[0].key}: …",
    )


def _listed(draft: Draft, keys: Iterable[str]) -> list[str]:
    values = ((key, draft.values[key]) for key in sorted(keys, key=draft.framework.keys.index))
    return [
        _line_start(draft, key) + (f"{value.text} ({value.original})" if value.original else value.text)
        for key, value in values
    ]


def _line_start(draft: Draft, key: str) -> str:
    return f"- {draft.words.label(draft.field[key])}: "


def _left_empty(draft: Draft, key: str) -> str:
    return say(draft.language, "We will leave “{label}” empty.", label=draft.words.label(draft.field[key]))
