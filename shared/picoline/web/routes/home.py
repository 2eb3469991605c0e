from flask import Response, render_template

from picoline.web.paging import PageQuery, page_token
from picoline.web.routing import API, Routes
from picoline.wiring import App

routes = Routes(prefix="")


@routes.get("/")
def home(app: App, user: str, query: PageQuery) -> Response:
    listing = app.projects.page(user, after=query.after, limit=query.limit)
    more = page_token(listing.next_after)
    return Response(render_template("home.html", api=API, user=user, projects=listing.records, more=more))
