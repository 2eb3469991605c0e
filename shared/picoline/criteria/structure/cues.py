"""The cue words in cues.toml, compiled on first use."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))


@cache
def cue(*names: str) -> re.Pattern[str]:
    """One pattern for every entry of the named lists."""
    entries = "|".join(f"(?:{entry})" for name in names for entry in _lists()[name])
    return re.compile(entries.replace("<people>", _lists()["people"][0]), re.IGNORECASE | re.MULTILINE)
