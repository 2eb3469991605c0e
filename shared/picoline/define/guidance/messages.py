"""What the chat says, read from one data file a language."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from picoline.core.frameworks import Framework, FrameworkField
from picoline.language.rendering import Language


@dataclass(frozen=True)
class Wording:
    says: dict[str, str]
    labels: dict[str, str]
    purposes: dict[str, str]
    asks: dict[str, str]
    examples: dict[str, list[str]]
    openers: dict[str, str]

    def say(self, what: str, **blanks: str) -> str:
        return self.says[what].format(**blanks)

    def label(self, field: FrameworkField) -> str:
        return self.labels.get(field.label, field.label)

    def purpose(self, framework: Framework) -> str:
        return self.purposes.get(framework.name, framework.description)

    def labelled(self, field: FrameworkField, value: str) -> str:
        return f"{self.label(field)}: {value}"

    def command(self, what: str, field: FrameworkField, value: str = "") -> str:
        """Something for the user to say about a field: change, remove or skip."""
        return self.say(what, label=self.label(field).lower(), value=value)


@cache
def wording(language: Language) -> Wording:
    text = files("picoline.define.guidance").joinpath(f"{language}.toml").read_text("utf-8")
    return Wording(**tomllib.loads(text))
