"""How protocols word common topics, where MeSH is silent or means something else."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from picoline.language.folding import key

_SET_OR_SPACE = re.compile(r"\[[^\]]*\]| ")


@dataclass(frozen=True)
class Wording:
    """One entry of `topics.toml`, which explains the fields."""

    name: str
    headings: tuple[str, ...]
    short: tuple[str, ...]
    says: re.Pattern[str] | None
    never: re.Pattern[str] | None
    wider: re.Pattern[str] | None
    measured_by: re.Pattern[str] | None
    is_function: bool


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("topics.toml").read_text("utf-8"))


@cache
def _entries() -> dict[str, str]:
    return {
        key(name): title
        for title, entry in _table()["topics"].items()
        for name in (title, *filter(None, entry.get("names", "").split(",")))
    }


def wording_of(name: str) -> Wording | None:
    title = _entries().get(key(name))
    return _wording(title) if title else None


@cache
def _wording(title: str) -> Wording:
    entry = _table()["topics"][title]
    return Wording(
        name=title,
        headings=tuple(entry.get("headings", ())),
        short=tuple(entry.get("short", "").split()),
        says=_compiled(entry.get("says")),
        never=_compiled(entry.get("never")),
        wider=_compiled(entry.get("wider")),
        measured_by=_compiled(entry.get("measured_by")),
        is_function=entry.get("function", False),
    )


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(_table()["cues"][name], re.IGNORECASE)


def _compiled(patterns: list[str] | None) -> re.Pattern[str] | None:
    if not patterns:
        return None
    source = "|".join(patterns)
    for name, part in _table()["parts"].items():
        source = source.replace(f"<{name}>", f"(?:{part})")
    source = _SET_OR_SPACE.sub(lambda found: found[0].strip() or "[ ‐‑-]", source)
    return re.compile(rf"(?:(?<![^\W_])|(?<=\bnon))(?:{source})(?![^\W_])", re.IGNORECASE)
