"""The Flask application, as a laptop and as the cloud serve it, and the checks that every request passes."""

import io
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from flask import Flask, Request, Response, g, request, send_file
from pydantic import BaseModel
from werkzeug.routing import Map, Rule
from werkzeug.test import run_wsgi_app

from picoline.core import logs
from picoline.core.errors import InputError
from picoline.core.messages import _, translated
from picoline.core.model_work import model_work
from picoline.core.ports.blobs import Stream
from picoline.core.ports.identity import Identity
from picoline.core.projects import Project
from picoline.web import cross_site, languages, parameters, sign_in
from picoline.web.cross_site import refuse_cross_site_write
from picoline.web.failures import failure_response
from picoline.web.limits import CLOUD_MESSAGE_BYTES, MAX_BODY_BYTES, MODEL_SECONDS_IN_A_REQUEST, RateLimit
from picoline.web.route_modules import routes_near
from picoline.web.routing import PROJECT_ID, Download, Route
from picoline.wiring import App


class _Request(Request):
    def _get_file_stream(self, *_args: object, **_kwargs: object) -> io.BytesIO:
        """Never a temporary file, as an upload may be a list of patients."""
        return io.BytesIO()


def local_site(app: App) -> Flask:
    if app.settings.cloud:
        raise InputError(
            _("Local sign-in never opens cloud data. Unset PICOLINE_CLOUD_PROJECT to serve here.")
        )
    identity = sign_in.CookieOrBearer(app.local_tokens)
    site = build_site(app, identity, sign_in.routes.declared)
    site.before_request(partial(cross_site.refuse_foreign_host, app.settings.access.public_url))
    return site


def cloud_site(app: App) -> Flask:
    site = build_site(app, app.google_identity)
    site.after_request(cross_site.require_https)
    return site


def cloud_function(app: App) -> Callable[[Request], Response]:
    """The cloud site as functions-framework calls it."""
    site = cloud_site(app)
    logs.configure_json_logs(app.settings.cloud.project if app.settings.cloud else None)

    def answer(outer: Request) -> Response:
        response = Response(*run_wsgi_app(site, {**outer.environ, "wsgi.input": outer.stream}))
        # A refusal sent while the caller is still uploading would reach them as a broken connection.
        while response.status_code >= 400 and outer.stream.read(MAX_BODY_BYTES):
            continue
        return response

    return answer


def build_site(app: App, identity: Identity, own_routes: Sequence[Route] = ()) -> Flask:
    """Serves the route modules and `own_routes`. Flask has one view, so all pass the dispatcher's checks."""
    site = Flask("picoline.web", static_folder=None)
    site.request_class = _Request
    site.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    site.url_map = Map([Rule(rule, endpoint="any") for rule in ("/", "/<path:_>")], merge_slashes=False)
    dispatcher = Dispatcher(app, identity)
    model_seconds = MODEL_SECONDS_IN_A_REQUEST if app.settings.cloud else None
    on_failure = partial(failure_response, settings=app.settings)

    @site.endpoint("any")
    def view(_: str = "") -> Response:
        with logs.log_context(trace=logs.trace_from(request.headers)), model_work(model_seconds):
            try:
                routes = (*routes_near(request.path), *own_routes)
                rule, path = _url_map(routes).bind_to_environ(request.environ).match(return_rule=True)
                request.url_rule = rule  # names the route in the log
                return dispatcher.answer(next(each for each in routes if each.name == rule.endpoint), **path)
            except Exception as error:  # noqa: BLE001 - answered here so that its log line has the trace
                return on_failure(error)

    site.register_error_handler(Exception, on_failure)
    site.after_request(cross_site.add_security_headers)
    return site


@cache
def _url_map(routes: tuple[Route, ...]) -> Map:
    rules = [Rule(route.rule, endpoint=route.name, methods=[route.method]) for route in routes]
    return Map(rules, merge_slashes=False)


class Dispatcher:
    """Who is it, may they, is it valid, and only then the handler."""

    def __init__(self, app: App, identity: Identity) -> None:
        self._app = app
        self._identity = identity
        self._rate = RateLimit(app.settings.access.requests_per_minute)

    def answer(self, route: Route, /, **path: Any) -> Response:
        user = g.user = "" if route.public else self._admit()
        sent = {"path": path, **_sent_fields(route)}
        # Before validation, so that a stranger learns nothing from its messages.
        project = self._project(route, sent, user)
        values = {**path, "app": self._app, "user": user, "project": project}
        for part, model in (("query", route.query), ("body", route.body)):
            if model:
                values[part] = parameters.validated(model, sent[part], strict=route.is_strict)
        if "file" in route.parameters:
            values["file"] = parameters.uploaded_file(self._app.settings)
        if route.is_strict:
            parameters.refuse_misplaced(route)
        return _response(route, route.handler(**{name: values[name] for name in route.parameters}))

    def _admit(self) -> str:
        user = self._identity.user({name.lower(): value for name, value in request.headers})
        refuse_cross_site_write(self._app.settings.access.public_url)
        self._rate.spend(user)
        return user

    def _project(self, route: Route, sent: dict[str, dict[str, Any]], user: str) -> Project | None:
        for source in route.project_sources:
            project_id = sent[source].get(PROJECT_ID)
            if not isinstance(project_id, str):
                raise InputError(_("{field}: Field required, as a string.", field=PROJECT_ID))
            project, g.role = self._app.teams.admit(project_id, user, route.needs)
            return project
        return None


def _sent_fields(route: Route) -> dict[str, dict[str, Any]]:
    sent = {}
    if route.query:
        sent["query"] = parameters.text_fields(request.args, route.query, strict=route.is_strict)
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
    content = download.content
    stream = Stream.of(content) if isinstance(content, bytes) else content
    # send_file knows how to name a file in any script, but not how to read one in chunks.
    named = send_file(io.BytesIO(), as_attachment=True, download_name=name).headers["Content-Disposition"]
    response = Response(stream.chunks, headers={"Content-Disposition": named})
    response.call_on_close(stream.close)
    response.content_type = download.media_type
    response.headers["Cache-Control"] = "no-store"
    if stream.size < CLOUD_MESSAGE_BYTES:  # Cloud Run lets a larger reply through only in chunks.
        response.content_length = stream.size
    return response
