"""Options and output that commands share."""

import json
import shutil
from pathlib import Path

import click

from picoline.errors import InputError

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)
project_option = click.option(
    "--project", default="default", metavar="NAME", help="The project to work in, created on first use."
)


def exit_status(error: Exception) -> int:
    return 2 if isinstance(error, InputError) else 1


def report(message: str, level: str = "Error") -> None:
    harmless = "".join(letter if letter.isprintable() else " " for letter in message)
    click.echo(f"{level}: {harmless}", err=True)


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def terminal_width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, 120)


def write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    click.echo(f"Wrote {path}", err=True)
