"""A project's articles."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.searching import SearchingWiring

if TYPE_CHECKING:
    from picoline.literature.library import Library


class LibraryWiring(SearchingWiring):
    @cached_property
    def library(self) -> Library:
        from picoline.literature.library import Library

        return Library(self.records)
