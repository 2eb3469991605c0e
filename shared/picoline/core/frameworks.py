"""The question frameworks, read from frameworks.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from picoline.core.errors import InputError
from picoline.core.messages import _


@dataclass(frozen=True)
class FrameworkField:
    key: str
    label: str
    description: str
    role: str
    """What it holds, named alike in every framework, since one key means different things in each."""


@dataclass(frozen=True)
class Framework:
    name: str
    description: str
    reason: str
    """Why it suits a question for which it is recommended."""
    fields: tuple[FrameworkField, ...]
    searched: tuple[str, ...]
    """The keys that a search joins with AND. The rest are kept for screening."""
    excluded: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(field.key for field in self.fields)


@cache
def all_frameworks() -> dict[str, Framework]:
    data = tomllib.loads(files(__package__).joinpath("frameworks.toml").read_text("utf-8"))
    return {
        name: Framework(
            name=name,
            description=entry["description"],
            reason=entry["reason"],
            fields=tuple(
                FrameworkField(key, label, data["roles"][role], role) for key, label, role in entry["fields"]
            ),
            searched=tuple(entry["searched"]),
            excluded=tuple(entry.get("excluded", ())),
        )
        for name, entry in data["frameworks"].items()
    }


def framework_named(name: str) -> Framework:
    """Exactly first, then ignoring case: PICo is not PICO, and "pico" is PICO, which is listed first."""
    frameworks, wanted = all_frameworks(), name.strip()
    alike = (each for each in frameworks.values() if each.name.lower() == wanted.lower())
    if found := frameworks.get(wanted) or next(alike, None):
        return found
    raise InputError(
        _(
            "There is no framework {name}. Choose one of {frameworks}.",
            name=repr(wanted[:40]),
            frameworks=", ".join(frameworks),
        )
    )
