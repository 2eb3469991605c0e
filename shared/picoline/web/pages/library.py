"""A project's articles: importing, browsing, searching, exporting, and the search log."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from flask import Response
from pydantic import Field

from picoline.core.ports.articles import Article
from picoline.core.ports.embeddings import MAX_NEIGHBOURS
from picoline.core.projects import Project
from picoline.web.paging import PageQuery, page_token
from picoline.web.rendering import page
from picoline.web.routing import Body, Routes
from picoline.wiring import App

routes = Routes(prefix="")

_LIBRARY = "/projects/{project_id}/library"
_PAGE_SIZE = 20


class Browsing(PageQuery):
    limit: int = Field(default=_PAGE_SIZE, ge=1, le=200)


class Asked(Body):
    by: Literal["query", "meaning", "strategy"]
    text: str = Field(default="", max_length=100_000)
    offset: int = Field(default=0, ge=0)


@dataclass(frozen=True)
class _Hits:
    searched: str
    count: int
    articles: Sequence[Article]
    warnings: list[str]
    has_more: bool
    by_meaning: bool = False


@routes.get(_LIBRARY)
def articles(app: App, project: Project, query: Browsing) -> Response:
    listing = app.library.page(project.id, after=query.after, limit=query.limit)
    return page(
        "library/articles.html",
        app.settings,
        project=project,
        count=app.library.count(project.id),
        entries=listing.records,
        is_first=query.after is None,
        more=page_token(listing.next_after),
        has_strategy=app.strategies.find(project) is not None,
    )


@routes.post(_LIBRARY + "/results")
def results(app: App, project: Project, body: Asked) -> Response:
    from picoline.literature.library.service import entry_ids

    hits = _closest(app, project, body) if body.by == "meaning" else _matching(app, project, body)
    return page(
        "library/results.html",
        app.settings,
        project=project,
        asked=body,
        hits=hits,
        ids=entry_ids(app.records, project.id, hits.articles),
        page_size=_PAGE_SIZE,
    )


@routes.get(_LIBRARY + "/log")
def log(app: App, project: Project) -> Response:
    return page("library/log.html", app.settings, project=project, log=app.search_logs.write(project))


def _matching(app: App, project: Project, asked: Asked) -> _Hits:
    query, notes = asked.text, []
    if asked.by == "strategy":
        strategy = app.strategy_chooser.choose(project).as_run()
        query, notes = strategy.query, strategy.warnings
    found = app.library_search.search(project.id, query, _PAGE_SIZE, asked.offset)
    warnings = list(dict.fromkeys([*notes, *found.warnings]))
    return _Hits(query, found.count, found.articles, warnings, found.count > asked.offset + _PAGE_SIZE)


def _closest(app: App, project: Project, asked: Asked) -> _Hits:
    end = min(asked.offset + _PAGE_SIZE, MAX_NEIGHBOURS)
    ranking = app.finder.find(project.id, asked.text, end)
    return _Hits(
        ranking.question,
        ranking.count,
        ranking.articles[asked.offset :],
        ranking.warnings,
        has_more=min(ranking.count, MAX_NEIGHBOURS) > end,
        by_meaning=ranking.engine != "keywords",
    )
