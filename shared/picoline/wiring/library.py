"""A project's articles."""

from picoline.wiring.searching import SearchingWiring


class LibraryWiring(SearchingWiring):
    pass
