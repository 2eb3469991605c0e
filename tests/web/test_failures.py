import io

import pytest

from picoline.core import errors

PROJECTS = "/api/v1/projects"


def test_unknown_routes_and_methods_answer_in_json_with_security_headers(client):
    unknown, wrong_method = client.get("/api/v1//nothing"), client.put(PROJECTS)
    assert (unknown.status_code, wrong_method.status_code) == (404, 405)
    assert "POST" in wrong_method.headers["Allow"]
    for reply in (unknown, wrong_method):
        assert list(reply.json) == ["detail"]
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"\xff\xfe", b'{"name": "\\ud800"}', b'{"name": NaN}', b"[" * 50_000], ids=len
)
def test_a_body_that_is_no_json_object_is_refused(client, body):
    reply = client.post(PROJECTS, data=body)
    assert (reply.status_code, reply.json["detail"][:5]) == (422, "body:")


def test_json_saved_with_a_byte_order_mark_is_read(client):
    assert client.post(PROJECTS, data='{"name": "Žloutenka"}'.encode("utf-8-sig")).json["name"] == "Žloutenka"


@pytest.mark.parametrize("framing", [{}, {"CONTENT_LENGTH": "", "wsgi.input_terminated": True}], ids=len)
def test_a_large_body_is_refused_whether_or_not_it_states_its_length(client, framing):
    body = io.BytesIO(b'{"name": "x"}' + b" " * 1024**2)
    reply = client.post(PROJECTS, input_stream=body, environ_overrides=framing)
    assert (reply.status_code, reply.json) == (
        413,
        {"detail": "The request is too large: the limit is 1 MB."},
    )


@pytest.mark.parametrize(
    ("kind", "message", "status", "detail"),
    [
        (errors.ConflictError, "Reload.", 409, "Reload."),
        (errors.ModelError, "No reply.", 500, "Error processing your message"),
        (errors.ServiceError, "PubMed is down.", 502, "PubMed is down."),
        (errors.ServiceError, "Cannot open {home}/picoline.db: full", 502, "Cannot open storage: full"),
        (errors.ServiceError, "Cannot read gs://bucket/name now", 502, "Cannot read storage now"),
        (errors.NotFoundError, "No file at local://projects/1", 404, "No file at storage"),
        (OSError, "{home}", 500, "Unexpected error; the server's log has the details."),
    ],
)
def test_a_failure_gets_its_status_and_shows_no_path(
    app, client, home, monkeypatch, kind, message, status, detail
):
    def fail(*_, **__):
        raise kind(message.format(home=home))

    monkeypatch.setattr(app.projects, "page", fail)
    reply = client.get(PROJECTS)
    assert (reply.status_code, reply.json) == (status, {"detail": detail})
