"""A research conversation as a file."""

import json
from collections.abc import Sequence

from picoline.core.files.markdown import ExportFormat, escaped
from picoline.literature.research.records import TurnView


def export(project_name: str, turns: Sequence[TurnView], kind: ExportFormat) -> str:
    cited = {each.citation_num: each for turn in turns for each in turn.citations}
    citations = [cited[number] for number in sorted(cited)]
    if kind == "json":
        whole = {
            "project_name": project_name,
            "turns": [turn.model_dump(mode="json") for turn in turns],
            "citations": [each.model_dump(mode="json") for each in citations],
        }
        return json.dumps(whole, ensure_ascii=False, indent=2) + "\n"
    lines = [f"# {escaped(project_name)}"]
    for turn in turns:
        mark = "\u200f" if turn.language == "he" else ""
        lines += ["", f"## {mark}{escaped(turn.message)}", "", f"{turn.created_at:%Y-%m-%d %H:%M} UTC", ""]
        lines += [
            f"{mark}{escaped(line)}  " if line else "" for line in (turn.reply or "No reply.").splitlines()
        ]
    lines += ["", "## References", ""]
    lines += [f"{each.citation_num}. {escaped(each.full_citation)}" for each in citations]
    return "\n".join(lines) + "\n"
