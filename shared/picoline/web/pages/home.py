"""The user's projects."""

from flask import Response

from picoline.core.projects import MAX_NAME_LENGTH, Project
from picoline.web.paging import PageQuery, page_token
from picoline.web.rendering import page
from picoline.web.routing import Routes
from picoline.wiring import App

routes = Routes(prefix="")


@routes.get("/")
def home(app: App, user: str, query: PageQuery) -> Response:
    listing = app.projects.page(user, after=query.after, limit=query.limit)
    return page(
        "home.html",
        app.settings,
        user=user,
        projects=listing.records,
        query=query,
        more=page_token(listing.next_after),
        longest_name=MAX_NAME_LENGTH,
    )


@routes.get("/projects/{project_id}")
def first_step(project: Project) -> Response:
    return Response(status=303, headers={"Location": f"/projects/{project.id}/question"})
