"""Trials set side by side."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.linking import LinkingWiring

if TYPE_CHECKING:
    from picoline.studied.comparing import Comparer
    from picoline.studied.sample.service import SampleProject
    from picoline.studied.trials import Trials


class ComparingWiring(LinkingWiring):
    @cached_property
    def trials(self) -> Trials:
        from picoline.studied.trials import Trials

        return Trials(self.protocols, self.reviews, self.blobs, self.pdf, self.linked_trials)

    @cached_property
    def comparer(self) -> Comparer:
        from picoline.studied.comparing import Comparer

        return Comparer(self.vocabulary)

    @cached_property
    def sample_project(self) -> SampleProject:
        from picoline.studied.sample.service import SampleProject

        return SampleProject(
            self.projects, self.strategies, self.library, self.protocols, self.sample_protocol
        )
