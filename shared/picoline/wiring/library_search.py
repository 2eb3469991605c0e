"""Searching a project's articles by their words."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.library import LibraryWiring

if TYPE_CHECKING:
    from picoline.literature.search.service import LibrarySearch
    from picoline.ports.fulltext import FullText

_INDEXES_PER_INSTANCE = 4
"""A cloud instance's temporary folder is its memory."""


class LibrarySearchWiring(LibraryWiring):
    @cached_property
    def fulltext(self) -> FullText:
        import tempfile
        from pathlib import Path

        from picoline.adapters.fulltext import SqliteFullText

        if cloud := self.settings.cloud:
            folder = Path(tempfile.gettempdir(), "picoline-fulltext", cloud.project, cloud.database)
            return SqliteFullText(folder, most_files=_INDEXES_PER_INSTANCE)
        # Beside the project's other files, so that deleting the project removes it.
        return SqliteFullText(self.settings.home / "blobs" / "projects")

    @cached_property
    def library_search(self) -> LibrarySearch:
        from picoline.literature.search.service import LibrarySearch

        return LibrarySearch(self.library, self.fulltext, self.vocabulary)
