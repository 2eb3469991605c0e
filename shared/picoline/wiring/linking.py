"""From a project's papers to their trials."""

from picoline.wiring.criteria import CriteriaWiring
from picoline.wiring.pubmed import PubMedWiring


class LinkingWiring(CriteriaWiring, PubMedWiring):
    pass
