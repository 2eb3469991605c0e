"""Searching a project's articles by their words."""

from picoline.wiring.library import LibraryWiring


class LibrarySearchWiring(LibraryWiring):
    pass
