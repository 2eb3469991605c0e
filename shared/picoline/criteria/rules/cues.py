"""Cue words from the TOML files, and bounded ways to look for them around a position."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, cast

Span = tuple[int, int]


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("data", f"{name}.toml").read_text("utf-8"))


def either(patterns: Iterable[str]) -> str:
    """A pattern for any of the cues, longest first."""
    return f"(?:{'|'.join(sorted(patterns, key=len, reverse=True))})"


def words(name: str, key: str) -> str:
    """A pattern for any cue of one list, as whole words."""
    return rf"(?<![a-z]){either(table(name)[key])}(?![a-z])"


class _Uncompiled:
    """Compiles on first use: a short command needs only some of the patterns, and each takes milliseconds."""

    def __init__(self, source: str) -> None:
        self.pattern = source

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self.pattern, re.IGNORECASE), name)
        setattr(self, name, value)
        return value


def pattern(source: str) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Uncompiled(source))


def behind(cue: re.Pattern[str], text: str, position: int, reach: int = 60) -> re.Match[str] | None:
    """Finds a cue shortly before a position. The fixed reach keeps the engine linear."""
    return cue.search(text, max(0, position - reach), position)
