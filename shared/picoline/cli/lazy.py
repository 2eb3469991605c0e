"""Commands that are imported only when called, which keeps start-up light."""

from importlib import import_module
from typing import ClassVar

import click


class LazyGroup(click.Group):
    """Each of `names` is `command` in the module `module_prefix` + name."""

    module_prefix: ClassVar[str]
    names: ClassVar[tuple[str, ...]]

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *self.names])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.names:
            return self.commands.get(cmd_name)
        command: click.Command = import_module(self.module_prefix + cmd_name).command
        return command
