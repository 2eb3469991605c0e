"""Full searches of PubMed, and the checks on a strategy."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.jobs import Handler
from picoline.literature.searches import FULL_SEARCH
from picoline.wiring.library_search import LibrarySearchWiring
from picoline.wiring.pubmed import PubMedWiring

if TYPE_CHECKING:
    from picoline.literature.searches.choosing import Chooser
    from picoline.literature.searches.citations import Citations
    from picoline.literature.searches.databases import Database
    from picoline.literature.searches.prisma import SearchLogs
    from picoline.literature.searches.replies import Where
    from picoline.literature.searches.service import FullSearches
    from picoline.literature.searches.steps import SearchSteps


class SearchesWiring(PubMedWiring, LibrarySearchWiring):
    @cached_property
    def strategy_chooser(self) -> Chooser:
        from picoline.literature.searches.choosing import Chooser

        return Chooser(self.strategies, self.vocabulary)

    @cached_property
    def searches(self) -> FullSearches:
        from picoline.literature.searches.service import FullSearches

        return FullSearches(self.records, self.queue, self.runner, lambda: self.pubmed)

    @cached_property
    def search_steps(self) -> SearchSteps:
        from picoline.literature.searches.steps import SearchSteps

        return SearchSteps(self.records, self.pubmed, self.library)

    @cached_property
    def citation_searches(self) -> Citations:
        from picoline.literature.searches.citations import Citations

        return Citations(self.records, self.pubmed, self.library)

    @cached_property
    def search_logs(self) -> SearchLogs:
        from picoline.literature.searches.prisma import SearchLogs

        return SearchLogs(self.records, self.searches, self.library)

    def searchable(self, where: Where, project_id: str) -> Database:
        from picoline.literature.searches.databases import InLibrary, OnPubMed

        if where == "library":
            return InLibrary(self.library, self.library_search, project_id)
        return OnPubMed(self.pubmed)

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {FULL_SEARCH: lambda job: self.search_steps.run(job)}
