"""The PubMed client, with its shared rate limit."""

from functools import cached_property

from picoline.ports.literature import Literature
from picoline.wiring.library import LibraryWiring


class PubMedWiring(LibraryWiring):
    @cached_property
    def pubmed(self) -> Literature:
        from picoline.adapters.pubmed.client import PubMed
        from picoline.adapters.pubmed.pacing import SharedPace
        from picoline.adapters.pubmed.transport import Caller, Eutils

        caller = Caller(self.settings.ncbi_email, self.settings.ncbi_api_key)
        pace = SharedPace(self.records, per_second=10 if caller.api_key else 3)
        return PubMed(Eutils(self.settings.pubmed_url, caller, pace.wait_for_turn))
