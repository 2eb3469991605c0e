"""The cue words of `cues.toml`, and bounded ways to look for them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))


@cache
def cue(name: str) -> re.Pattern[str]:
    source = "|".join(_table()["cues"][name])
    for part, pattern in _table()["parts"].items():
        source = source.replace(f"<{part}>", f"(?:{pattern})")
    return re.compile(source, re.IGNORECASE)


def has(name: str, text: str) -> bool:
    return cue(name).search(text) is not None


def last(name: str, text: str) -> re.Match[str] | None:
    found = list(cue(name).finditer(text))
    return found[-1] if found else None
