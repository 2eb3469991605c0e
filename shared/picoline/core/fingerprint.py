"""Lets derived data notice that the code which made it has changed."""

import hashlib
import os
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def fingerprint(*sources: str | Path, without: tuple[str, ...] = ()) -> str:
    """Of files and whole folders, named from the package's root. `without` names folders to pass over."""
    digest = hashlib.sha256()
    for source in (_PACKAGE / each for each in sources):
        if not source.is_dir():
            digest.update(source.read_bytes())
        for folder, folders, files in os.walk(source):
            folders[:] = sorted(set(folders) - {"__pycache__", *without})
            for name in sorted(files):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()[:16]
