"""The word lists in terms.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Vague:
    kind: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Terms:
    neutral: frozenset[str]
    not_headings: frozenset[str]
    vague: dict[str, Vague]


@cache
def terms() -> Terms:
    data = tomllib.loads(files("picoline.define.guidance").joinpath("terms.toml").read_text("utf-8"))
    return Terms(
        neutral=frozenset(data["neutral"].split()),
        not_headings=frozenset(data["not_headings"].split()),
        vague={
            term: Vague(entry["kind"], tuple(entry["choices"]))
            for entry in data["vague"]
            for term in entry["terms"]
        },
    )
