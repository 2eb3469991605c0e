"""Routes are found without being listed, and imported only when asked for."""

import sys

import pytest

from picoline.web import route_modules
from picoline.web import routes as package
from picoline.web.route_modules import all_routes, routes_near

HEAD = """
from picoline.web.routing import API, Routes
routes = Routes()
PROJECT = "/projects/{project_id}"
@routes.get("/notes")
def notes() -> None: ...
"""


@pytest.fixture
def add_module(tmp_path, monkeypatch):
    def add(source):
        (tmp_path / "added.py").write_text(HEAD + source)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        route_modules._paths_by_module.cache_clear()

    yield add
    sys.modules.pop(f"{package.__name__}.added", None)
    route_modules._paths_by_module.cache_clear()


def test_every_route_is_found_by_its_path_and_has_a_name_of_its_own():
    routes = all_routes()
    assert len({route.name for route in routes}) == len(routes) > 100
    for route in routes:
        assert route in routes_near(route.path.format_map(dict.fromkeys(route.path_types, 1)))


@pytest.mark.parametrize(
    ("path", "modules"),
    [
        ("/api/v1/projects/p/trials", {"picoline.web.routes.trials"}),
        ("/projects/p/library", {"picoline.web.pages.library"}),
        ("/favicon.ico", set()),
    ],
)
def test_a_path_needs_only_the_module_that_serves_it(path, modules):
    assert {route.handler.__module__ for route in routes_near(path)} == modules


@pytest.mark.parametrize(
    "declaration",
    [
        '@routes.get(PROJECT + "/library/notes")\ndef note() -> None: ...',
        '@routes.get(f"{PROJECT}/library/notes")\ndef note() -> None: ...',
        '@routes.get(path=PROJECT + "/library/notes")\ndef note() -> None: ...',
        'def note() -> None: ...\nroutes.get(PROJECT + "/library/notes")(note)',
    ],
)
def test_a_new_module_is_served_and_guarded_however_it_writes_its_paths(
    add_module, declaration, client, client_of, project_id
):
    add_module(declaration)
    path = f"/api/v1/projects/{project_id}/library/notes"
    assert (client.get(path).status_code, client_of("bob").get(path).status_code) == (204, 403)
    assert "/api/v1/projects/{project_id}/library/notes" in client.get("/api/v1/openapi.json").json["paths"]


def test_a_module_that_could_slip_past_the_ownership_check_serves_nothing(add_module, client):
    add_module('@routes.get("/projects/{id}/notes")\ndef careless(id: str) -> None: ...')
    assert [client.get(f"/api/v1{path}").status_code for path in ("/notes", "/projects/p/notes")] == [
        500,
        500,
    ]
