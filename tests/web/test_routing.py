"""What a route module can rely on."""

import flask
import pytest
from werkzeug.test import EnvironBuilder

from picoline.web import site as sites
from picoline.web.routing import Body, Routes


@pytest.fixture
def bearer(app):
    return {"Authorization": f"Bearer {app.local_tokens.mint('ada')}"}


def test_a_page_gets_its_form_as_a_validated_body(app, bearer):
    pages = Routes(prefix="")

    class Choice(Body):
        tags: list[str]
        size: int

    @pages.post("/choose/{step}")
    def choose(step: int, body: Choice) -> Choice:
        return Choice(tags=body.tags, size=body.size + step)

    client = sites.build_site(app, app.local_tokens, pages.declared).test_client()
    reply = client.post("/choose/2", data={"tags": ["a", "b"], "size": "1"}, headers=bearer)
    assert reply.json == {"tags": ["a", "b"], "size": 3}


def test_the_cloud_function_passes_on_each_event_before_the_next_is_made(app, bearer, monkeypatch):
    routes, made = Routes(), []

    @routes.get("/events", produces=("text/event-stream",))
    def events() -> flask.Response:
        lines = (made.append(number) or f"data: {number}\n\n" for number in range(3))
        return flask.Response(lines, mimetype="text/event-stream")

    app.google_identity = app.local_tokens
    monkeypatch.setattr(sites, "routes_near", lambda path: routes.declared)
    monkeypatch.setattr(sites.logs, "configure_json_logs", lambda project: None)
    reply = sites.cloud_function(app)(EnvironBuilder("/api/v1/events", headers=bearer).get_request())
    assert (next(reply.iter_encoded()), made) == (b"data: 0\n\n", [0])
