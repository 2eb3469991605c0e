"""Adding a file of references to a library."""

from collections.abc import Iterator
from typing import IO

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.literature.library.formats.importing import MAX_BYTES, read_file
from picoline.literature.library.service import Added, Library

_MOST_WARNINGS = 50


def add_file(
    library: Library, project_id: str, stream: IO[bytes], name: str, *, max_bytes: int = MAX_BYTES
) -> Added:
    """Every warning and error names the file."""
    warnings: list[str] = []
    problems = 0

    def warn(message: str) -> None:
        nonlocal problems
        if (problems := problems + 1) <= _MOST_WARNINGS:
            warnings.append(message)

    def articles() -> Iterator[Article]:
        article = None
        for article in read_file(stream, warn, max_bytes=max_bytes):
            yield article
        if article is None and warnings:
            raise InputError(_("No record could be read. {reasons}", reasons=" ".join(warnings[:2])))

    try:
        result = library.add(project_id, articles(), source=name)
    except InputError as error:
        error.args = (_("{name}: {reason}", name=name, reason=error),)
        raise
    if problems > _MOST_WARNINGS:
        warnings.append(_("{count:,} more records have problems.", count=problems - _MOST_WARNINGS))
    return Added(result.added, result.duplicates, [f"{name}: {text}" for text in warnings + result.warnings])
