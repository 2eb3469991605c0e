"""The PubMed client, with its shared rate limit."""

from picoline.wiring.library import LibraryWiring


class PubMedWiring(LibraryWiring):
    pass
