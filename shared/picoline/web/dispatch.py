"""What happens to every request: who is it, may they, is it valid, and only then the handler."""

import io
from typing import Any

from flask import Response, request, send_file
from pydantic import BaseModel

from picoline.core.errors import InputError
from picoline.core.messages import _, translated
from picoline.core.ports.identity import Identity
from picoline.core.projects import Project
from picoline.web import languages, parameters
from picoline.web.cross_site import refuse_cross_site_write
from picoline.web.limits import CLOUD_MESSAGE_BYTES, RateLimit
from picoline.web.routing import PROJECT_ID, Download, Route
from picoline.wiring import App


class Dispatcher:
    def __init__(self, app: App, identity: Identity) -> None:
        self._app = app
        self._identity = identity
        self._rate = RateLimit(app.settings.access.requests_per_minute)

    def answer(self, route: Route, /, **path: Any) -> Response:
        user = "" if route.public else self._admit()
        sent = {"path": path, **_sent_fields(route)}
        # Before validation, so that a stranger learns nothing from its messages.
        project = self._owned_project(route, sent, user)
        values = {**path, "app": self._app, "user": user, "project": project}
        for part, model in (("query", route.query), ("body", route.body)):
            if model:
                values[part] = parameters.validated(model, sent[part])
        if "file" in route.parameters:
            values["file"] = parameters.uploaded_file(self._app.settings)
        return _response(route, route.handler(**{name: values[name] for name in route.parameters}))

    def _admit(self) -> str:
        user = self._identity.user({name.lower(): value for name, value in request.headers})
        refuse_cross_site_write()
        self._rate.spend(user)
        return user

    def _owned_project(self, route: Route, sent: dict[str, dict[str, Any]], user: str) -> Project | None:
        for source in route.project_sources:
            project_id = sent[source].get(PROJECT_ID)
            if not isinstance(project_id, str):
                raise InputError(_("{field}: Field required, as a string.", field=PROJECT_ID))
            return self._app.projects.owned(project_id, user)
        return None


def _sent_fields(route: Route) -> dict[str, dict[str, Any]]:
    sent = {}
    if route.query:
        sent["query"] = parameters.text_fields(request.args, route.query)
    if route.body:
        sent["body"] = (
            parameters.text_fields(request.form, route.body) if route.is_page else parameters.json_fields()
        )
    return sent


def _response(route: Route, reply: object) -> Response:
    match reply:
        case Response():
            return reply
        case BaseModel():
            if (language := languages.of_reader()) and (warnings := getattr(reply, "warnings", None)):
                reply = reply.model_copy(update={"warnings": [translated(w, language) for w in warnings]})
            return Response(reply.model_dump_json(), route.status, mimetype="application/json")
        case Download():
            return _attachment(reply)
        case None:
            return Response(status=204)
    raise TypeError(f"{route.name} returned a {type(reply).__name__}, which is no reply.")


def _attachment(download: Download) -> Response:
    name = parameters.display_name(download.file_name)
    response = send_file(io.BytesIO(download.content), as_attachment=True, download_name=name)
    response.content_type = download.media_type
    response.headers["Cache-Control"] = "no-store"
    if len(download.content) >= CLOUD_MESSAGE_BYTES:
        # Cloud Run lets a larger reply through only in chunks.
        del response.headers["Content-Length"]
    return response
