"""A research conversation as a file."""

import json
import re
from collections.abc import Sequence
from typing import Literal

from picoline.literature.research.records import TurnView

ExportFormat = Literal["markdown", "json"]
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#]|^[-+=]")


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
    lines = [f"# {_plain(project_name)}"]
    for turn in turns:
        mark = "\u200f" if turn.language == "he" else ""
        lines += ["", f"## {mark}{_plain(turn.message)}", "", f"{turn.created_at:%Y-%m-%d %H:%M} UTC", ""]
        lines += [
            f"{mark}{_plain(line)}  " if line else "" for line in (turn.reply or "No reply.").splitlines()
        ]
    lines += ["", "## References", ""]
    lines += [f"{each.citation_num}. {_plain(each.full_citation)}" for each in citations]
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    """One line that Markdown shows as it was written."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
