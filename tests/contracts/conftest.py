"""One suite for each port, run against every adapter of that port."""

import pytest

from picoline.wiring import App
from tests.emulators import cloud_env, cloud_project, emulators  # noqa: F401


@pytest.fixture(params=["local", "cloud"])
def app(request, home):
    if request.param == "cloud":
        request.getfixturevalue("cloud_env")
    return App()


@pytest.fixture
def store(app):
    return app.store


@pytest.fixture
def blobs(app):
    return app.blobs
