"""From a project's papers to their trials."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from picoline.criteria.protocols import EXTRACT
from picoline.errors import InputError
from picoline.jobs import Handler, Job
from picoline.storage import Record
from picoline.studied.linking import FETCH_TRIAL, LINK_PAPERS
from picoline.wiring.criteria import CriteriaWiring
from picoline.wiring.pubmed import PubMedWiring

if TYPE_CHECKING:
    from picoline.studied.linking.fetching import TrialFetcher
    from picoline.studied.linking.scanning import PaperScanner
    from picoline.studied.linking.service import LinkedTrials


class LinkingWiring(CriteriaWiring, PubMedWiring):
    @cached_property
    def linked_trials(self) -> LinkedTrials:
        from picoline.studied.linking.service import LinkedTrials

        return LinkedTrials(self.records, self.queue, self.runner, self.library)

    @cached_property
    def paper_scanner(self) -> PaperScanner:
        from picoline.studied.linking.scanning import PaperScanner

        return PaperScanner(self.records, self.queue, self.library, self.registry)

    @cached_property
    def trial_fetcher(self) -> TrialFetcher:
        from picoline.studied.linking.fetching import TrialFetcher

        return TrialFetcher(self.records, self.queue, self.protocols, self.registry)

    def handlers(self) -> dict[str, Handler]:
        handlers = super().handlers()

        def extract(job: Job) -> Sequence[Record]:
            try:
                return handlers[EXTRACT](job)
            except InputError as error:
                self.trial_fetcher.fall_back(job.space, job.payload["protocol_id"], str(error))
                raise

        return handlers | {
            EXTRACT: extract,
            LINK_PAPERS: lambda job: self.paper_scanner.run(job),
            FETCH_TRIAL: lambda job: self.trial_fetcher.run(job),
        }
