"""Searching a project's articles by meaning."""

from picoline.wiring.library_search import LibrarySearchWiring


class MeaningWiring(LibrarySearchWiring):
    pass
