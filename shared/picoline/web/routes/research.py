from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from picoline.core.files.markdown import ExportFormat
from picoline.core.projects import Project
from picoline.language.rendering import Language
from picoline.literature.research.records import (
    MAX_MESSAGE_LENGTH,
    CitationReference,
    ResearchResponse,
    TurnView,
    export,
)
from picoline.web.paging import Paged, PageQuery, page_token
from picoline.web.routing import Body, Download, Routes
from picoline.wiring import App

routes = Routes()

_FILES = {"markdown": ("md", "text/markdown; charset=utf-8"), "json": ("json", "application/json")}


class ResearchRequest(Body):
    """Without `language`, the reply is in the language of the message."""

    project_id: str
    message: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MESSAGE_LENGTH)
    ]
    language: Language | None = None


class ResearchExportQuery(Body):
    format: ExportFormat = "markdown"


class ResearchTurns(Paged):
    turns: list[TurnView]


class CitationHistory(Paged):
    citations: list[CitationReference]


class ResearchCleared(BaseModel):
    status: Literal["cleared"]
    project_id: str


@routes.post("/research/chat")
def chat(app: App, project: Project, body: ResearchRequest) -> ResearchResponse:
    """Ask for literature, and get PubMed's papers with a cited answer."""
    return app.research.ask(project.id, body.message, body.language)


@routes.get("/research/conversation/{project_id}")
def conversation(app: App, project: Project, query: PageQuery) -> ResearchTurns:
    """Read the conversation with its articles, oldest turn first."""
    turns, after = app.research_conversations.turns(project.id, after=query.after, limit=query.limit)
    return ResearchTurns(turns=turns, next_page_token=page_token(after))


@routes.get("/research/conversation/{project_id}/citations")
def citations(app: App, project: Project, query: PageQuery) -> CitationHistory:
    """List all that the conversation has cited, by number."""
    listing = app.research_conversations.citations(project.id, after=query.after, limit=query.limit)
    return CitationHistory(
        citations=[cited.reference for cited in listing.records],
        next_page_token=page_token(listing.next_after),
    )


@routes.get("/research/conversation/{project_id}/export", produces=("text/markdown", "application/json"))
def download(app: App, project: Project, query: ResearchExportQuery) -> Download:
    """Export the conversation and its references."""
    suffix, media_type = _FILES[query.format]
    text = export(project.name, app.research_conversations.all_turns(project.id), query.format)
    return Download(text.encode(), f"research.{suffix}", media_type)


@routes.delete("/research/conversation/{project_id}")
def clear(app: App, project: Project) -> ResearchCleared:
    """Clear the conversation and its citation numbers. The articles stay in the library."""
    app.research_conversations.clear(project.id)
    return ResearchCleared(status="cleared", project_id=project.id)
