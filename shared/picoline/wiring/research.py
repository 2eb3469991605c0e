"""The research agent."""

from picoline.wiring.pubmed import PubMedWiring


class ResearchWiring(PubMedWiring):
    pass
