"""The research agent."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.pubmed import PubMedWiring

if TYPE_CHECKING:
    from picoline.literature.agent.conversation import ResearchConversations
    from picoline.literature.agent.service import ResearchAgent
    from picoline.literature.records import ResearchPlan
    from picoline.literature.translating import AbstractTranslator
    from picoline.terms.rendering import Language


class ResearchWiring(PubMedWiring):
    @cached_property
    def research(self) -> ResearchAgent:
        from picoline.literature.agent.planning import Planner
        from picoline.literature.agent.service import ResearchAgent

        planner = Planner(self.translators, self.query_builder, self.model)
        return ResearchAgent(
            self.pubmed,
            planner,
            self.translators,
            self.abstract_translator,
            self.research_conversations,
            self.model,
        )

    @cached_property
    def research_conversations(self) -> ResearchConversations:
        from picoline.literature.agent.conversation import ResearchConversations

        return ResearchConversations(self.records, self.library)

    @cached_property
    def abstract_translator(self) -> AbstractTranslator:
        from picoline.literature.translating import AbstractTranslator

        return AbstractTranslator(self.records, self.model)

    def research_plan(self, message: str, language: Language | None = None) -> ResearchPlan:
        """With neither PubMed nor the model, so nothing leaves this machine."""
        from picoline.literature.agent.planning import Planner
        from picoline.literature.agent.service import preview

        return preview(
            Planner(self.translators, self.query_builder, None), self.translators, message, language
        )
