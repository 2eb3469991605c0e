"""The `picoline` command, and how its failures become exit statuses."""

import atexit
import gc
import io
import logging
import sys
from importlib import import_module
from typing import Any

import click

from picoline.cli.common import exit_status, report
from picoline.errors import PicolineError

# Each is `command` in the module of the same name, imported only when called.
_COMMANDS = (
    "annotate",
    "compare",
    "define",
    "demo",
    "diff",
    "eligible",
    "extract",
    "library",
    "mcp",
    "mesh",
    "pubmed",
    "query",
    "search",
    "serve",
    "token",
    "trials",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"picoline.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PicolineError as error:
            report(str(error))
            ctx.exit(exit_status(error))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="picoline", prog_name="picoline")
def picoline() -> None:
    """An evidence workbench whose every result can be checked against its source."""


def main() -> None:
    # Signs such as ≥ must survive a console or pipe that is not set to UTF-8.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    # Most commands last under a second, a fifth of which went to collecting modules that stay alive.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    picoline(prog_name="picoline")
