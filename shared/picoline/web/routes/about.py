from typing import Literal

from flask import Response, jsonify
from pydantic import BaseModel

from picoline.web.route_modules import all_routes
from picoline.web.routing import Routes

routes = Routes()


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@routes.get("/health", public=True)
def health() -> Health:
    """Check that the server answers. No outside service is asked."""
    return Health()


@routes.get("/openapi.json", public=True, produces=("application/json",))
def openapi() -> Response:
    """Read this document."""
    from picoline.web.openapi import document

    return jsonify(document(all_routes()))
