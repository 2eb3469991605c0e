"""Extraction and review."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.criteria.protocols import EXTRACT, Protocols
from picoline.jobs import Handler
from picoline.wiring.core import Core

if TYPE_CHECKING:
    from picoline.criteria.arrivals import Arrivals
    from picoline.criteria.extraction import Extractor
    from picoline.criteria.pipeline import Pipeline
    from picoline.criteria.review import Reviews
    from picoline.criteria.service import CriteriaService
    from picoline.ports.registry import Registry


class CriteriaWiring(Core):
    @cached_property
    def registry(self) -> Registry:
        """The registry, with its shared rate limit."""
        from picoline.adapters.registry import ClinicalTrialsRegistry
        from picoline.adapters.registry_pacing import RegistryPace, is_loopback

        url = self.settings.registry_url
        if is_loopback(url):
            return ClinicalTrialsRegistry(url)
        return ClinicalTrialsRegistry(url, wait_for_turn=RegistryPace(self.records).wait_for_turn)

    @cached_property
    def arrivals(self) -> Arrivals:
        from picoline.criteria.arrivals import Arrivals

        return Arrivals(self.records, self.projects, self.protocols, self.inbox)

    @cached_property
    def reviews(self) -> Reviews:
        from picoline.criteria.review import Reviews

        return Reviews(self.records)

    @cached_property
    def protocols(self) -> Protocols:
        return Protocols(self.records, self.blobs, self.queue)

    @cached_property
    def extractor(self) -> Extractor:
        if self.model:
            from picoline.criteria.model_step.extractor import ModelExtractor

            return ModelExtractor(self.model)
        from picoline.criteria.extraction import RulesExtractor

        return RulesExtractor()

    @cached_property
    def pipeline(self) -> Pipeline:
        from picoline.criteria.pipeline import Pipeline

        return Pipeline(self.protocols, self.blobs, self.pdf, self.extractor)

    @cached_property
    def criteria(self) -> CriteriaService:
        from picoline.criteria.service import CriteriaService

        return CriteriaService(
            self.protocols, self.pipeline, self.runner, self.registry, self.pdf, self.reviews
        )

    def handlers(self) -> dict[str, Handler]:
        return super().handlers() | {EXTRACT: lambda job: self.pipeline.run(job)}
