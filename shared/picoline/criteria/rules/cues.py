"""Cue words from the TOML files, and bounded ways to look for them around a position."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

Span = tuple[int, int]

# One character for one, so that positions in the plain text are positions in the original.
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "‐‑‒–—−―"), ord("-"))
    | dict.fromkeys([*map(ord, "\t\r\n\u00a0\u202f\u3000"), *range(0x2000, 0x200C)], ord(" "))
    | str.maketrans("⩾≧⩽≦˃˂﹥﹤μ’∼〜✕İıſ", "≥≥≤≤><><µ'~~×Iis")
)


def plain(text: str) -> str:
    """The text with one spelling for each dash, space and sign, at the same length."""
    return text.translate(_PLAIN)


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("data", f"{name}.toml").read_text("utf-8"))


def either(patterns: Iterable[str]) -> str:
    """A pattern for any of the cues, longest first. A space in a cue stands for a few."""
    longest_first = sorted(patterns, key=len, reverse=True)
    spaced = (cue.replace(" ?", r"\s{0,3}").replace(" ", r"\s{1,3}") for cue in longest_first)
    return f"(?:{'|'.join(spaced)})"


def words(name: str, key: str) -> str:
    """A pattern for any cue of one list, as whole words."""
    return rf"(?<![a-z]){either(table(name)[key])}(?![a-z])"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def behind(cue: re.Pattern[str], text: str, position: int, reach: int = 60) -> re.Match[str] | None:
    """Finds a cue shortly before a position. The fixed reach keeps the engine linear."""
    return cue.search(text, max(0, position - reach), position)
