from pydantic import BaseModel, Field

from picoline.core.ports.articles import Article
from picoline.core.projects import Project
from picoline.web.routing import Body, Routes
from picoline.wiring import App

routes = Routes()


class LibraryQuery(Body):
    query: str = Field(min_length=1, max_length=100_000, description="In PubMed's syntax")
    limit: int = Field(default=20, ge=0, le=200)
    offset: int = Field(default=0, ge=0)


class LibraryHits(BaseModel):
    count: int
    articles: list[Article]
    warnings: list[str]


@routes.post("/projects/{project_id}/library/search")
def search_library(app: App, project: Project, body: LibraryQuery) -> LibraryHits:
    """Run a PubMed query on the project's library. The best articles come first."""
    found = app.library_search.search(project.id, body.query, body.limit, body.offset)
    return LibraryHits(count=found.count, articles=found.articles, warnings=found.warnings)
