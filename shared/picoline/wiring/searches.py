"""Full searches of PubMed, and the checks on a strategy."""

from picoline.wiring.pubmed import PubMedWiring


class SearchesWiring(PubMedWiring):
    pass
