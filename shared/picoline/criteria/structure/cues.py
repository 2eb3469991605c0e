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
    if names[0].endswith("clusion_lead_in"):  # in a narrow column these words are often hyphenated
        entries = entries.replace("clusion", "(?:- )?clu(?:- )?sion").replace(
            "criteria", "cri(?:- )?te(?:- )?ria"
        )
    return re.compile(entries.replace("<people>", _lists()["people"][0]), re.IGNORECASE | re.MULTILINE)
