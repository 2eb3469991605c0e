"""A conversation as a file."""

from picoline.core.files.markdown import ExportFormat, escaped
from picoline.core.frameworks import framework_named
from picoline.define.records import Transcript


def export(transcript: Transcript, kind: ExportFormat) -> str:
    return transcript.model_dump_json(indent=2) + "\n" if kind == "json" else _markdown(transcript)


def _markdown(transcript: Transcript) -> str:
    lines = [f"# {escaped(transcript.project_name)}", "", f"## {transcript.framework_type}", ""]
    lines += ["| Field | In English | Original words |", "|---|---|---|"]
    for field in framework_named(transcript.framework_type).fields:
        text, original = (
            escaped(each.get(field.key, ""))
            for each in (transcript.framework_data, transcript.original_fields)
        )
        lines.append(f"| {field.label} ({field.key}) | {text} | {original} |")
    lines += ["", "## Conversation"]
    # The right-to-left mark sets a line's direction even when it begins with a Latin word.
    mark = "\u200f" if transcript.direction == "rtl" else ""
    for message in transcript.messages:
        speaker = "You" if message.role == "user" else "Picoline"
        lines += ["", f"**{speaker}**, {message.created_at:%Y-%m-%d %H:%M} UTC", ""]
        lines += [
            f"> {mark}{escaped(line)}  " if line.strip() else ">" for line in message.content.splitlines()
        ]
    return "\n".join(lines) + "\n"
