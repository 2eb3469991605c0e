"""Reads labelled input: "P: adults; Intervention: metformin"."""

import re
from functools import cache

from picoline.define.rules.cues import Act, any_name, fold

_ENDS_OF_A_VALUE = " \t\r\n,;|*•"
# "Vitamin C: does it work?" holds no label.
_TAKES_A_LETTER = re.compile(r"(?:vitamin|hepatitis|protein|group|type|troponin|cystatin|omega) $")


def split_labels(message: str) -> tuple[str, list[Act]]:
    """What stands before the first label, and a "set" for each label."""
    folded = fold(message)
    labels: list[re.Match[str]] = []
    for match in _label().finditer(folded):
        before = folded[max(0, match.start() - 12) : match.start()]
        opens = not before.strip() or before.rstrip(" \t*")[-1:] in "\n,;.?!|•-)"
        follows = labels and match["sign"] == labels[0]["sign"] != "-" and not _TAKES_A_LETTER.search(before)
        if opens or follows or (len(match["name"]) > 3 and before.endswith((" and ", " and the "))):
            labels.append(match)
    if not labels:
        return message, []
    ends = [*(label.start() for label in labels[1:]), len(message)]
    acts = []
    for label, end in zip(labels, ends, strict=True):
        name, value = message[slice(*label.span("name"))], _value(message[label.end() : end])
        acts.append(Act("set", f"{name}: {value}", field=name, new=value))
    return _value(message[: labels[0].start()]), acts


def _value(text: str) -> str:
    without_next_marker = re.sub(r"(?:^|\n)[ \t]{0,8}(?:-|\d[.)])[ *]{1,4}$", "", text)
    value = " ".join(without_next_marker.strip(_ENDS_OF_A_VALUE).split())
    return re.sub(r",? and(?: the)?$", "", value)


@cache
def _label() -> re.Pattern[str]:
    name = rf"(?<![\w/-])ה?(?P<name>{any_name()})(?: ?\([\w ]{{1,30}}\))?"
    return re.compile(rf"{name}\*{{0,2}} ?(?P<sign>[:=]|(?<= )[-–](?= ))")
