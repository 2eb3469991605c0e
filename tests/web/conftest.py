"""`client` is signed in as ada, who owns `project_id`. Jobs wait until `run_jobs()` is called."""

import io

import pytest

from picoline.core.jobs.record import Job
from picoline.core.storage import now
from picoline.web.site import local_site
from picoline.wiring import App

CRITERIA = b"""Inclusion Criteria:
1. Age 18 years or older
2. Haemoglobin >= 9 g/dL

Exclusion Criteria:
1. Pregnancy
"""


@pytest.fixture
def app(home):
    return App()


@pytest.fixture
def site(app):
    return local_site(app)


@pytest.fixture
def client_of(app, site):
    def signed_in(user):
        client = site.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {app.local_tokens.mint(user)}"
        return client

    return signed_in


@pytest.fixture
def client(client_of):
    return client_of("ada")


@pytest.fixture
def project_id(client):
    return client.post("/api/v1/projects", json={"name": "Anaemia"}).json["id"]


@pytest.fixture
def upload(client, project_id):
    def post(content=CRITERIA, name="criteria.txt"):
        form = {"file": (io.BytesIO(content), name)}
        return client.post(f"/api/v1/projects/{project_id}/protocols", data=form)

    return post


@pytest.fixture
def run_jobs(app):
    def run():
        while due := app.records.due(Job, until=now(), limit=100):
            for job in due:
                app.runner.run(job.ref)

    return run
