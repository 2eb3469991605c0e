import pytest

from picoline.wiring import App
from tests.doubles.small_pubmed import small_pubmed


@pytest.fixture
def pubmed(monkeypatch):
    with small_pubmed(monkeypatch) as server:
        yield server


@pytest.fixture
def app(home, pubmed):
    return App()


@pytest.fixture
def project(app):
    return app.projects.named("Gout")


@pytest.fixture
def start(app, project):
    def started(query="gout[tiab]", **options):
        return app.searches.start(
            project.id, app.strategy_chooser.choose(project, query=query).as_run(), **options
        )

    return started


@pytest.fixture
def finish(app, project):
    return lambda search: list(app.searches.drive(project.id, search.search_id))[-1]
