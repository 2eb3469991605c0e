"""Searching a project's library as PubMed would."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.ports.articles import Article
from picoline.core.ports.fulltext import FullText, Index, T
from picoline.core.ports.vocabulary import Vocabulary
from picoline.literature.library.by_words.entries import updates
from picoline.literature.library.by_words.fields import STOP_WORDS
from picoline.literature.library.by_words.matching import Matcher, prepared
from picoline.literature.library.by_words.ranking import concepts_of, ranked
from picoline.literature.library.by_words.words import words
from picoline.literature.library.service import Library
from picoline.search.syntax.parse import parse_query
from picoline.search.syntax.tree import Field, Node, Term, any_of

MAX_LIMIT = 1_000_000
MAX_KEYWORDS = 50
_MOST_CHARACTERS_READ = 20_000


@dataclass(frozen=True, slots=True)
class Found:
    count: int
    """All the hits, however many of them are in `articles`."""
    articles: list[Article]
    warnings: list[str]


class LibrarySearch:
    def __init__(self, library: Library, fulltext: FullText, vocabulary: Vocabulary) -> None:
        self._library = library
        self._fulltext = fulltext
        self._vocabulary = vocabulary

    def search(self, project_id: str, query: str, limit: int, offset: int = 0) -> Found:
        """A PubMed query's hits, best first."""
        parsed = parse_query(query, self._vocabulary)
        node = prepared(parsed.strategy.resolved(), self._vocabulary)
        found = self._page(project_id, node, None, limit, offset)
        notes = [note.removeprefix("Line 1: ") for note in parsed.warnings]
        return Found(
            found.count, found.articles, [note[:1].upper() + note[1:] for note in notes] + found.warnings
        )

    def keywords(self, project_id: str, text: str, limit: int) -> Found:
        """Articles with any of the text's words, best first. Nothing in the text is syntax."""
        wanted = [
            word for word in dict.fromkeys(words(text[:_MOST_CHARACTERS_READ])) if word not in STOP_WORDS
        ]
        concepts = [_with_plural(word) for word in wanted[:MAX_KEYWORDS]]
        if not concepts:
            raise InputError(_("There is no word to search for."))
        found = self._page(project_id, any_of(concepts), concepts, limit, 0)
        if len(wanted) > MAX_KEYWORDS:
            found.warnings.append(
                _("Only the first {most} different words were searched for.", most=MAX_KEYWORDS)
            )
        return found

    def count(self, project_id: str, node: Node) -> int:
        return self._read(project_id, lambda index: len(self._rows(index, node)))

    def matching(self, project_id: str, node: Node, pmids: Iterable[str]) -> set[str]:
        """Those of the PMIDs that are in the library and that the node finds."""
        return self._read(project_id, lambda index: index.pmids(self._rows(index, node))) & set(pmids)

    def warnings(self, project_id: str, node: Node) -> list[str]:
        """What the records cannot answer. Show it beside a `count`."""

        def of(index: Index) -> list[str]:
            matcher = Matcher(index, self._vocabulary)
            matcher.rows(prepared(node, self._vocabulary))
            return matcher.warnings()

        return self._read(project_id, of)

    def _rows(self, index: Index, node: Node) -> set[int]:
        return Matcher(index, self._vocabulary).rows(prepared(node, self._vocabulary))

    def _page(
        self, project_id: str, node: Node, concepts: list[Node] | None, limit: int, offset: int
    ) -> Found:
        if not 0 <= limit <= MAX_LIMIT or offset < 0:
            raise InputError(
                _("The limit must be from 0 to {most:,}, and the offset at least 0.", most=MAX_LIMIT)
            )

        def page(index: Index) -> tuple[int, list[str], list[str]]:
            matcher = Matcher(index, self._vocabulary)
            hits = matcher.rows(node)
            warnings = matcher.warnings()
            order = ranked(index, matcher, concepts or concepts_of(node), hits) if limit and hits else []
            return len(hits), index.ids(order[offset : offset + limit]), warnings

        count, ids, warnings = self._read(project_id, page)
        return Found(count, list(filter(None, self._library.get_many(project_id, ids))), warnings)

    def _read(self, project_id: str, use: Callable[[Index], T]) -> T:
        return self._fulltext.read(project_id, partial(updates, self._library, project_id), use)


def _with_plural(word: str) -> Node:
    forms = (word, word.removesuffix("s"), word + "s") if len(word) > 3 else (word,)
    return any_of(Term((form,), frozenset({Field.TEXT})) for form in forms)
