from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints

from picoline.core.projects import Project
from picoline.web.routing import Body, Routes
from picoline.wiring import App

if TYPE_CHECKING:
    from picoline.search.saved import SavedStrategy

routes = Routes()

_STRATEGY = "/projects/{project_id}/strategy"
Syntax = Literal["pubmed", "ovid", "embase", "central"]
Text = Annotated[str, StringConstraints(min_length=1, max_length=100_000)]


class SyntaxQuery(BaseModel):
    syntax: Syntax = Field(default="pubmed", description="The syntax of the reply")


class BuildRequest(Body):
    rct_filter: bool = False
    revision: int | None = Field(default=None, description="Needed to replace a strategy that has edits")


class Pasted(Body):
    text: Text = Field(description="A PubMed or Ovid strategy")


class Replacement(Pasted):
    revision: int | None = Field(default=None, description="Needed to replace a strategy that has edits")


class LineEdit(Body):
    text: Text = Field(description="One line in PubMed or Ovid syntax. It may refer to earlier lines")
    label: str | None = Field(default=None, max_length=200)
    revision: int


class LineView(BaseModel):
    number: int
    label: str
    query: str


class QueryView(BaseModel):
    query: str
    lines: list[LineView]
    warnings: list[str]


class StrategyView(QueryView):
    revision: int
    edited: bool
    fields_changed: bool
    saved_at: datetime

    @classmethod
    def of(cls, saved: "SavedStrategy", project: Project, syntax: Syntax) -> Self:
        from picoline.search.saved import shown

        rendered = shown(saved.strategy, saved.notes(project), syntax)
        return cls(
            query=rendered.query,
            lines=[LineView(**line) for line in rendered.lines],
            warnings=rendered.warnings,
            revision=saved.revision,
            edited=saved.edited,
            fields_changed=saved.fields_changed(project),
            saved_at=saved.saved_at,
        )


@routes.post(_STRATEGY)
def build(app: App, project: Project, body: BuildRequest, query: SyntaxQuery) -> StrategyView:
    """Build the project's search strategy from its fields, and keep it."""
    saved = app.strategies.build(project, rct_filter=body.rct_filter, revision=body.revision)
    return StrategyView.of(saved, project, query.syntax)


@routes.get(_STRATEGY)
def read(app: App, project: Project, query: SyntaxQuery) -> StrategyView:
    """Read the project's search strategy."""
    return StrategyView.of(app.strategies.get(project), project, query.syntax)


@routes.put(_STRATEGY)
def paste(app: App, project: Project, body: Replacement, query: SyntaxQuery) -> StrategyView:
    """Replace the project's search strategy with a pasted one."""
    saved = app.strategies.paste(project, body.text, revision=body.revision)
    return StrategyView.of(saved, project, query.syntax)


@routes.put(_STRATEGY + "/lines/{number}")
def edit_line(app: App, project: Project, number: int, body: LineEdit, query: SyntaxQuery) -> StrategyView:
    """Replace one line, or add one after the last."""
    saved = app.strategies.edit_line(project, number, body.text, revision=body.revision, label=body.label)
    return StrategyView.of(saved, project, query.syntax)


@routes.post("/strategies/convert")
def convert(app: App, body: Pasted, query: SyntaxQuery) -> QueryView:
    """Check a pasted strategy and print it for another database. Nothing is kept."""
    from picoline.search.saved import read_pasted, shown

    pasted = read_pasted(body.text, app.vocabulary)
    return QueryView.model_validate(
        shown(pasted.strategy, pasted.warnings, query.syntax), from_attributes=True
    )
