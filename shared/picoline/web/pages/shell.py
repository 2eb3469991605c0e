"""What every page loads, and the choice of language."""

from flask import Response
from pydantic import BaseModel, Field

from picoline.core.errors import NotFoundError
from picoline.core.messages import _
from picoline.language.rendering import Language
from picoline.web import languages
from picoline.web.rendering import ASSETS
from picoline.web.routing import Body, Routes

routes = Routes(prefix="")

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_YEAR = 365 * 24 * 3600


class Asset(BaseModel):
    name: str
    v: str = ""


class Choice(Body):
    language: Language
    back: str = Field(default="/", pattern=r"^/([\w-][\w/.?&=%+*~:,-]*)?$")


@routes.get("/assets", public=True)
def asset(query: Asset) -> Response:
    path = next(
        (path for path in ASSETS.iterdir() if path.name == query.name and path.suffix in _TYPES), None
    )
    if path is None:
        raise NotFoundError(_("No such asset."))
    keep = f"public, max-age={_YEAR}, immutable" if query.v else "no-cache"
    return Response(path.read_bytes(), mimetype=_TYPES[path.suffix], headers={"Cache-Control": keep})


@routes.post("/language")
def choose_language(body: Choice) -> Response:
    response = Response(status=303, headers={"Location": body.back})
    response.set_cookie(languages.COOKIE, body.language, max_age=_YEAR, httponly=True, samesite="Lax")
    return response
