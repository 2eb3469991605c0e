"""A pasted search strategy in a file, or on standard input."""

from pathlib import Path

import click

from picoline.cli.common import report
from picoline.core.errors import InputError, TooLargeError
from picoline.core.files.decoding import decode_text

_MOST_BYTES = 1_000_000


def read_strategy(path: Path) -> str:
    try:
        with click.open_file(path, "rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > _MOST_BYTES:
        raise TooLargeError(f"{path} is over 1 MB, which is too long for a strategy.")
    decoded = decode_text(content)
    for warning in decoded.warnings:
        report(f"{path}: {warning}", "Warning")
    return decoded.text
