"""The two places where a strategy can be tried: PubMed, and a project's library."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.literature import Literature
from picoline.literature.library.service import Library
from picoline.literature.runs.replies import Where
from picoline.search.syntax.render import render
from picoline.search.syntax.tree import And, Field, Node, Not, Strategy, Term, any_of


class Database(Protocol):
    name: ClassVar[Where]

    def count(self, node: Node) -> tuple[int | None, list[str]]:
        """The hits, or None for what cannot be run, and the warnings."""

    def matching(self, node: Node, pmids: Sequence[str], *, removes: bool) -> tuple[set[str], list[str]]:
        """`removes` says that the node stands after a NOT."""

    def articles(self, pmids: Sequence[str]) -> dict[str, Article]: ...


@dataclass(frozen=True)
class OnPubMed:
    name: ClassVar[Where] = "pubmed"
    pubmed: Literature

    def count(self, node: Node) -> tuple[int | None, list[str]]:
        query, why_not = _written(node)
        if query is None:
            return None, why_not
        hits = self.pubmed.search(query, limit=0)
        return hits.count, hits.warnings

    def matching(self, node: Node, pmids: Sequence[str], *, removes: bool) -> tuple[set[str], list[str]]:
        among = any_of(Term((pmid,), frozenset({Field.PMID})) for pmid in pmids)
        # What PubMed cannot say exactly is narrowed after a NOT, so it is tried after one too.
        query, warnings = _written(Not(among, node) if removes else And((node, among)))
        found: set[str] = set()
        if query is not None:
            hits = self.pubmed.search(query, limit=len(pmids), sort="date")
            # That remark is about these few PMIDs, but would be read as being about the search.
            found, warnings = (
                set(hits.pmids),
                [each for each in hits.warnings if "No items found" not in each],
            )
        return set(pmids) - found if removes else found, warnings

    def articles(self, pmids: Sequence[str]) -> dict[str, Article]:
        return {article.pmid: article for article in self.pubmed.fetch(pmids).articles if article.pmid}


def _written(node: Node) -> tuple[str | None, list[str]]:
    try:
        return render(Strategy.of(node)).query, []
    except TooLargeError:
        raise
    except InputError:
        return None, [_("This leaves nothing that PubMed can run on its own.")]


class Index(Protocol):
    """A full-text index of each project's library."""

    def count(self, project_id: str, node: Node) -> int: ...

    def matching(self, project_id: str, node: Node, pmids: Sequence[str]) -> Iterable[str]: ...

    def warnings(self, project_id: str, node: Node) -> list[str]: ...


@dataclass(frozen=True)
class InLibrary:
    name: ClassVar[Where] = "library"
    library: Library
    index: Index
    project_id: str

    def count(self, node: Node) -> tuple[int | None, list[str]]:
        return self.index.count(self.project_id, node), self.index.warnings(self.project_id, node)

    def matching(self, node: Node, pmids: Sequence[str], *, removes: bool) -> tuple[set[str], list[str]]:
        found = set(self.index.matching(self.project_id, node, pmids))
        return found, self.index.warnings(self.project_id, node)

    def articles(self, pmids: Sequence[str]) -> dict[str, Article]:
        held = self.library.by_pmids(self.project_id, pmids)
        return {pmid: article for pmid, article in zip(pmids, held, strict=True) if article}
