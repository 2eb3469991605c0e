"""The local server's sign-in link, which trades a token for a cookie. The cloud has no such route."""

from collections.abc import Mapping

from flask import Response
from pydantic import BaseModel
from werkzeug.http import parse_cookie

from picoline.core.ports.identity import Identity
from picoline.web.routing import Routes
from picoline.wiring import App

COOKIE = "picoline_session"

routes = Routes(prefix="")


class CookieOrBearer:
    def __init__(self, tokens: Identity) -> None:
        self._tokens = tokens

    def user(self, headers: Mapping[str, str]) -> str:
        token = parse_cookie(headers.get("cookie", "")).get(COOKIE)
        if token and "authorization" not in headers:
            return self._tokens.user(_bearing(token))
        return self._tokens.user(headers)


class Link(BaseModel):
    token: str = ""


@routes.get("/sign-in", public=True)
def sign_in(app: App, query: Link) -> Response:
    app.local_tokens.user(_bearing(query.token))
    response = Response(status=303, headers={"Location": "/", "Referrer-Policy": "no-referrer"})
    response.set_cookie(COOKIE, query.token, httponly=True, samesite="Lax")
    return response


def _bearing(token: str) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"}
