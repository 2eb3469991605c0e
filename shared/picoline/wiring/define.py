"""The Define chat."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from picoline.wiring.library_search import LibrarySearchWiring
from picoline.wiring.pubmed import PubMedWiring

if TYPE_CHECKING:
    from picoline.define.advising import Adviser
    from picoline.define.chat import Chat
    from picoline.define.conversations import Conversations
    from picoline.define.engine import ChatEngine
    from picoline.define.english import TypedFields
    from picoline.define.records import CitationSuggestion
    from picoline.define.suggesting import CitationSuggester, Source
    from picoline.ports.articles import Article
    from picoline.projects import Project


class DefineWiring(PubMedWiring, LibrarySearchWiring):
    @cached_property
    def conversations(self) -> Conversations:
        from picoline.define.conversations import Conversations

        return Conversations(self.records)

    @cached_property
    def chat(self) -> Chat:
        from picoline.define.chat import Chat

        return Chat(self.records, self.projects, self.chat_engine, self.translators, self.adviser)

    @cached_property
    def chat_engine(self) -> ChatEngine:
        if self.model:
            from picoline.define.model_step.engine import ModelEngine

            return ModelEngine(self.model, self.translators)
        from picoline.define.rules import RulesEngine

        return RulesEngine(self.vocabulary, self.translators)

    @cached_property
    def adviser(self) -> Adviser:
        from picoline.define.advising import Adviser

        return Adviser(self.vocabulary, self.translators, self.citation_suggester)

    @cached_property
    def citation_suggester(self) -> CitationSuggester:
        from picoline.define.suggesting import CitationSuggester

        return CitationSuggester(_Papers(self))

    @cached_property
    def typed_fields(self) -> TypedFields:
        from picoline.define.english import TypedFields

        return TypedFields(self.translators)


class _Papers:
    """Joins the chat to the literature, and builds no service until the chat needs it."""

    def __init__(self, app: DefineWiring) -> None:
        self._app = app

    def library_size(self, project_id: str) -> int:
        return self._app.library.count(project_id)

    def query(self, project: Project) -> str:
        from picoline.queries.render import render

        return render(self._app.query_builder.build(project.framework, project.framework_data).strategy).query

    def search(self, source: Source, project_id: str, query: str, limit: int) -> list[Article]:
        if source == "library":
            return self._app.library_search.search(project_id, query, limit).articles
        pmids = self._app.pubmed.search(query, limit=limit).pmids
        return self._app.pubmed.fetch(pmids).articles if pmids else []

    def cite(self, article: Article) -> CitationSuggestion:
        from picoline.define.records import CitationSuggestion
        from picoline.literature.citations import format_citation

        return CitationSuggestion(title=article.title, **format_citation(article, 1).model_dump())
