"""The search log as Markdown, in which a title, a file's name or a query is only ever text."""

import re

from picoline.core.files.markdown import escaped
from picoline.literature.runs.replies import LogItem, SearchLog
from picoline.literature.runs.search_log import when

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def as_markdown(log: SearchLog) -> str:
    blocks = [
        f"# Search log: {escaped(log.project)}",
        f"Written by Picoline on {when(log.written_at)}, by the items of PRISMA-S. "
        "It covers only what was done in this project. Complete each line marked **To supply**.",
        *(block for item in log.items for block in _item(item)),
    ]
    return _CONTROL.sub("\ufffd", "\n\n".join(blocks)) + "\n"


def _item(item: LogItem) -> list[str]:
    blocks = [f"## {item.number}. {item.name}"]
    for entry in item.entries:
        blocks.append(escaped(entry.text))
        if entry.verbatim is not None:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", entry.verbatim))])
            blocks.append(f"{fence}text\n{entry.verbatim}\n{fence}")
    if not item.entries:
        blocks.append("Nothing is recorded.")
    return blocks + ([f"**To supply:** {item.to_supply}"] if item.to_supply else [])
