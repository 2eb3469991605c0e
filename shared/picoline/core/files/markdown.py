"""Text in a Markdown file."""

import re
from typing import Literal

ExportFormat = Literal["markdown", "json"]
"""What a conversation can be exported as."""

# Signs are escaped only where they would be markup, so that "Age > 60" stays easy to read in the source.
_MARKUP = re.compile(
    r"[\\`*_\[\]~|$@]|<(?=[a-z/!?])|(?<=[a-z])>(?![\d=])|&(?=#?\w{1,32};)|:(?=//)|(?<=www)\.|^[>#+=-]|#$",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\d{1,9}(?=[.)](?: |$))")


def escaped(text: str) -> str:
    """One line that Markdown shows as it was written."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))
