"""A protocol's criteria beside the pages that they were cut from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from flask import Response
from pydantic import Field

from picoline.core.errors import NotFoundError
from picoline.core.messages import _
from picoline.core.projects import Project
from picoline.criteria import phrases
from picoline.criteria.fallback import fell_back
from picoline.criteria.intake.protocols import Protocol
from picoline.criteria.intake.word import as_seen, table_rows, tables_and_text
from picoline.criteria.logic.plain_words import asked_and_allowed
from picoline.criteria.logic.tree import Unread, leaves
from picoline.criteria.recipes import is_stale
from picoline.criteria.records import Batch, Criterion
from picoline.criteria.review.stored import Head
from picoline.web.failures import without_locations
from picoline.web.paging import PageQuery, page_token
from picoline.web.rendering import page
from picoline.web.routing import Routes
from picoline.wiring import App

routes = Routes(prefix="")

_PROTOCOL = "/projects/{project_id}/protocols/{protocol_id}"
_IMAGE_SECONDS = 3600
_RELOAD_SECONDS = 2


class View(PageQuery):
    """The paging is the history's."""

    criterion: str = Field(default="", max_length=200)
    order: Literal["doubt", "document"] = "doubt"
    reviewed: bool = False
    """Set by links from results, which use the last reviewed batch."""
    batch: str = Field(default="", pattern=r"^[0-9a-f]{0,64}$")
    """Set by an open page, which keeps to its batch when a new extraction comes."""


@dataclass(frozen=True)
class Group:
    """Top-level criteria under one heading. The doubtful ones have no common type or section."""

    criteria: list[Criterion]
    kind: str = "doubtful"
    section: str | None = None


@routes.get(_PROTOCOL)
def review(app: App, project: Project, protocol_id: str, query: View) -> Response:
    protocol = app.protocols.get(project.id, protocol_id)
    job = app.protocols.current_job(protocol)
    if job.status != "done" and not query.batch:
        error = without_locations(job.error or "", app.settings.home) if job.status == "failed" else None
        return _waiting(app, project, protocol, error)
    head = app.reviews.last_reviewed(protocol) if protocol.run > 1 else None
    batch = _batch(app, protocol, head, query)
    if not query.batch and app.remaking.ask(protocol, batch):
        # Or the review would begin on criteria that are about to be replaced.
        return _waiting(app, project, protocol, None)
    is_current = batch.batch_id == protocol.batch_id
    history, after = app.reviews.history(project.id, batch.batch_id, after=query.after, limit=query.limit)
    criteria = batch.with_rejected()
    children = _children(criteria)
    return page(
        "review/review.html",
        app.settings,
        project=project,
        batch=batch,
        view=query,
        is_current=is_current,
        fell_back=fell_back(batch),
        is_stale=is_stale(batch),
        reviews_stay_behind=is_current
        and head is not None
        and (head.id != batch.batch_id or app.reviews.leaves_decisions_behind(protocol, head)),
        groups=_groups(children, doubtful_first=query.order == "doubt"),
        children=children,
        paths=phrases.paths(criteria),
        phrases=phrases,
        marked=_marked,
        leaves=leaves,
        asked_and_allowed=asked_and_allowed,
        term=app.clinical.get,
        history=history,
        older=page_token(after),
    )


@routes.get(_PROTOCOL + "/pages/{number}")
def image(app: App, project: Project, protocol_id: str, number: int) -> Response:
    """The headers give the frame in which a criterion's boxes are measured."""
    drawn = app.viewer.page(app.protocols.get(project.id, protocol_id), number)
    headers = {
        "Cache-Control": f"private, max-age={_IMAGE_SECONDS}",
        "Page-Size": f"{drawn.width} {drawn.height}",
        "Page-Count": str(drawn.page_count),
    }
    return Response(drawn.png, mimetype="image/png", headers=headers)


@routes.get(_PROTOCOL + "/text")
def text(app: App, project: Project, protocol_id: str) -> Response:
    """A Word document as it was read, for the review page to set beside the criteria."""
    with app.protocols.held(app.protocols.get(project.id, protocol_id)) as content:
        runs = tables_and_text(as_seen(app.word.read(content)))
        del content
    return page("review/text.html", app.settings, runs=runs, table_rows=table_rows)


def _waiting(app: App, project: Project, protocol: Protocol, error: str | None) -> Response:
    waiting = page("review/waiting.html", app.settings, project=project, protocol=protocol, error=error)
    if error is None:
        waiting.headers["Refresh"] = str(_RELOAD_SECONDS)
    return waiting


def _batch(app: App, protocol: Protocol, head: Head | None, view: View) -> Batch:
    batch_id = view.batch or (head.id if head and view.reviewed else protocol.batch_id)
    batch = app.reviews.reviewed_batch(protocol.space, batch_id)
    if batch.protocol_id != protocol.id:
        raise NotFoundError(_("Batch not found"))
    is_newer = head and head.id != batch_id and batch_id == protocol.batch_id
    return app.criteria.as_reviewed(protocol, batch) if is_newer else batch


def _marked(criterion: Criterion) -> list[tuple[str, bool]]:
    """Its text in runs, each with whether it was left unread."""
    found = leaves(criterion.meaning.logic) if criterion.meaning else ()
    unread = {place for leaf in found if isinstance(leaf, Unread) for place in range(*leaf.span)}
    runs = groupby(enumerate(criterion.text), key=lambda letter: letter[0] in unread)
    return [("".join(letter for _place, letter in run), is_unread) for is_unread, run in runs]


def _children(criteria: Sequence[Criterion]) -> dict[str | None, list[Criterion]]:
    children: dict[str | None, list[Criterion]] = {None: []}
    for criterion in criteria:
        children.setdefault(criterion.parent_id, []).append(criterion)
    return children


def _groups(children: dict[str | None, list[Criterion]], *, doubtful_first: bool) -> list[Group]:
    """A doubtful sub-item brings its whole family forward, as it means little without its parent."""
    doubts = {top.id: _doubt(top, children) if doubtful_first else 0 for top in children[None]}
    doubtful = sorted((top for top in children[None] if doubts[top.id]), key=lambda top: -doubts[top.id])
    rest = (top for top in children[None] if not doubts[top.id])
    sections = groupby(rest, key=lambda top: (top.criteria_type, top.source_section))
    groups = [Group(doubtful), *(Group(list(tops), *heading) for heading, tops in sections)]
    return [group for group in groups if group.criteria]


def _doubt(criterion: Criterion, children: dict[str | None, list[Criterion]]) -> float:
    """As extracted, so that the list holds still while it is reviewed."""
    review = criterion.review
    extracted = review.original if review and review.original else criterion
    own = 1 - extracted.confidence if extracted.flags and not (review and review.added) else 0
    return max([own, *(_doubt(child, children) for child in children.get(criterion.id, []))])
