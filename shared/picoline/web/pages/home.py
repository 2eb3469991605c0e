from flask import Response

from picoline.web.paging import PageQuery, page_token
from picoline.web.rendering import page
from picoline.web.routing import Routes
from picoline.wiring import App

routes = Routes(prefix="")


@routes.get("/")
def home(app: App, user: str, query: PageQuery) -> Response:
    listing = app.projects.page(user, after=query.after, limit=query.limit)
    more = page_token(listing.next_after)
    return page("home.html", app.settings, user=user, projects=listing.records, more=more)
