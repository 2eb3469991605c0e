"""Papers to cite for a project's fields. They come from a search, never from a model."""

from collections.abc import Sequence
from typing import Literal, Protocol

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.projects import Project
from picoline.define.records import CitationSuggestion, CitationSuggestions

Source = Literal["pubmed", "library"]

MOST_SUGGESTED = 3
LARGEST_LIBRARY_IN_A_TURN = 2_000
"""The first search of a library indexes it, which a turn has to wait for."""
_CANDIDATES = 20


class Papers(Protocol):
    """Every method raises ServiceError in an outage."""

    def library_size(self, project_id: str) -> int: ...

    def query(self, project: Project) -> str:
        """In PubMed's syntax. Raises InputError when the fields hold nothing to search for."""

    def search(self, source: Source, project_id: str, query: str, limit: int) -> Sequence[Article]:
        """Best first."""

    def cite(self, article: Article) -> CitationSuggestion: ...


class CitationSuggester:
    def __init__(self, papers: Papers) -> None:
        self._papers = papers

    def on_request(self, project: Project, source: Source = "pubmed") -> CitationSuggestions:
        if not project.framework_data:
            raise InputError(_("The project has no fields yet, so there is nothing to find papers for."))
        return self._suggest(project, source, self._papers.query(project))

    def in_a_turn(self, project: Project) -> list[CitationSuggestion]:
        """Only from the project's own library, so that a turn needs no network."""
        if not project.framework_data:
            return []
        if not 0 < self._papers.library_size(project.id) <= LARGEST_LIBRARY_IN_A_TURN:
            return []
        try:
            query = self._papers.query(project)
        except InputError:
            # Early in a conversation the fields may name nothing that can be searched.
            return []
        return self._suggest(project, "library", query).citation_suggestions

    def _suggest(self, project: Project, source: Source, query: str) -> CitationSuggestions:
        found = self._papers.search(source, project.id, query, _CANDIDATES)
        citable = [each for each in found if _is_citable(each)][:MOST_SUGGESTED]
        return CitationSuggestions(
            citation_suggestions=[self._papers.cite(each) for each in citable], source=source, query=query
        )


def _is_citable(article: Article) -> bool:
    is_notice = any(kind.startswith("Retract") for kind in article.publication_types)
    return bool(article.pmid) and not article.retracted and not is_notice
