"""The Flask application, as a laptop and as the cloud serve it."""

import gc
import pkgutil
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from flask import Flask, Request, Response, request
from werkzeug.test import run_wsgi_app

from picoline.core import logs
from picoline.core.errors import InputError
from picoline.core.ports.identity import Identity
from picoline.web import cross_site, pages, sign_in
from picoline.web import routes as route_modules
from picoline.web.dispatch import Dispatcher
from picoline.web.failures import failure_response
from picoline.web.limits import MAX_BODY_BYTES
from picoline.web.routing import Route
from picoline.wiring import App


def local_site(app: App) -> Flask:
    if app.settings.cloud:
        raise InputError("Local sign-in never opens cloud data. Unset PICOLINE_CLOUD_PROJECT to serve here.")
    identity = sign_in.CookieOrBearer(app.local_tokens)
    site = build_site(app, identity, [*all_routes(), *sign_in.routes.declared])
    site.before_request(cross_site.refuse_foreign_host)
    return site


def cloud_site(app: App) -> Flask:
    site = build_site(app, app.google_identity, all_routes())
    site.after_request(cross_site.require_https)
    return site


def cloud_function(app: App) -> Callable[[Request], Response]:
    """The cloud site as functions-framework calls it."""
    # Loading the routes makes only objects that stay, so collecting meanwhile just slows a cold start.
    gc.disable()
    try:
        site = cloud_site(app)
    finally:
        gc.enable()
    logs.configure_json_logs(app.settings.cloud.project if app.settings.cloud else None)

    def answer(outer: Request) -> Response:
        response = Response(*run_wsgi_app(site, {**outer.environ, "wsgi.input": outer.stream}))
        # A refusal sent while the caller is still uploading would reach them as a broken connection.
        while response.status_code >= 400 and outer.stream.read(MAX_BODY_BYTES):
            continue
        return response

    return answer


def all_routes() -> list[Route]:
    modules = (
        import_module(f"{package.__name__}.{module.name}")
        for package in (route_modules, pages)
        for module in pkgutil.iter_modules(package.__path__)
    )
    return [route for module in modules for route in module.routes.declared]


def build_site(app: App, identity: Identity, routes: Sequence[Route]) -> Flask:
    site = Flask("picoline.web", static_folder=None)
    site.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, PROVIDE_AUTOMATIC_OPTIONS=False)
    site.url_map.merge_slashes = False
    site.extensions["routes"] = tuple(routes)
    dispatcher = Dispatcher(app, identity)
    on_failure = partial(failure_response, settings=app.settings)

    def view(route: Route, /, **path: object) -> Response:
        with logs.log_context(trace=logs.trace_from(request.headers)):
            try:
                return dispatcher.answer(route, **path)
            except Exception as error:  # noqa: BLE001 - answered here so that its log line has the trace
                return on_failure(error)

    for route in routes:
        site.add_url_rule(route.rule, route.name, partial(view, route), methods=[route.method])
    site.register_error_handler(Exception, on_failure)
    site.after_request(cross_site.add_security_headers)
    return site
