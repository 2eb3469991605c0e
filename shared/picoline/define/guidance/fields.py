"""What the chat says about a framework's field."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from picoline.core.frameworks import FrameworkField
from picoline.core.messages import catalogue, say, to_say
from picoline.core.projects import Move
from picoline.language.rendering import Language

CHANGE = to_say("Change the {label} to {value}")
REMOVE = to_say("Remove the {label}")
SKIP = to_say("Skip the {label}")


@cache
def by_role() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("fields.toml").read_text("utf-8"))


@dataclass(frozen=True)
class FieldWords:
    language: Language

    def label(self, field: FrameworkField) -> str:
        return catalogue(self.language, "frameworks").gettext(field.label)

    def ask(self, field: FrameworkField) -> str:
        return say(self.language, by_role()["asks"][field.role])

    def examples(self, field: FrameworkField) -> list[str]:
        return say(self.language, by_role()["examples"][field.role]).split(", ")

    def labelled(self, field: FrameworkField, value: str) -> str:
        return f"{self.label(field)}: {value}"

    def command(self, template: str, field: FrameworkField, value: str = "") -> str:
        """Something for the user to say about a field: CHANGE, REMOVE or SKIP."""
        return say(self.language, template, label=self.label(field).lower(), value=value)

    def about_move(self, move: Move) -> str:
        values = {"text": move.text, "source": self.label(move.source)}
        if not move.target:
            return say(
                self.language,
                "This framework has no place for {source} (“{text}”). It returns with a framework that has.",
                **values,
            )
        return say(
            self.language,
            "“{text}” moved from {source} to {target}. Check that it fits.",
            target=self.label(move.target),
            **values,
        )
