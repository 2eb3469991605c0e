"""The Flask application, as a laptop and as the cloud serve it."""

import io
from collections.abc import Callable, Sequence
from functools import cache, partial

from flask import Flask, Request, Response, request
from werkzeug.routing import Map, Rule
from werkzeug.test import run_wsgi_app

from picoline.core import logs
from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.core.ports.identity import Identity
from picoline.web import cross_site, sign_in
from picoline.web.dispatch import Dispatcher
from picoline.web.failures import failure_response
from picoline.web.limits import MAX_BODY_BYTES
from picoline.web.route_modules import routes_near
from picoline.web.routing import Route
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
    site.before_request(cross_site.refuse_foreign_host)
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
    on_failure = partial(failure_response, settings=app.settings)

    @site.endpoint("any")
    def view(_: str = "") -> Response:
        with logs.log_context(trace=logs.trace_from(request.headers)):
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
