"""Puts back what release 5a5436a stored, without today's adapters."""

import base64
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote
from zlib import decompress

import pytest
from google.auth.credentials import AnonymousCredentials
from google.cloud import firestore, storage
from google.cloud.firestore_v1.vector import Vector

from picoline.web.site import cloud_site, local_site
from picoline.wiring import App
from tests.doubles.loopback import LoopbackServer
from tests.emulators import cloud_env, cloud_project, emulators  # noqa: F401

RELEASE = Path(__file__).parent / "5a5436a"
RELEASED_BUCKET = "demo-5a5436a-data"


@pytest.fixture(params=["local", "cloud"])
def rows(request, home):
    """Restores the state, and gives each stored record as (space, kind, id, order, body)."""
    if request.param == "local":
        return restore_folder(home)
    project = request.getfixturevalue("cloud_project")
    restore_bucket(project)
    return restore_firestore(project)


@pytest.fixture
def app(rows, monkeypatch):
    with LoopbackServer() as outside:
        monkeypatch.setenv("PICOLINE_PUBMED_URL", outside.url)
        monkeypatch.setenv("PICOLINE_REGISTRY_URL", outside.url)
        yield App()
        assert outside.requests == [], "Stored data was fetched again."


@pytest.fixture
def client(app):
    """Signed in as ada, who owns every project."""
    app.google_identity = SimpleNamespace(user=lambda _headers: "ada")
    client = (cloud_site if app.settings.cloud else local_site)(app).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {app.local_tokens.mint('ada')}"
    return client


def restore_folder(home):
    shutil.copytree(RELEASE / "local/blobs", home / "blobs")
    with closing(sqlite3.connect(home / "picoline.db")) as database:
        database.executescript((RELEASE / "local/picoline.sql").read_text("utf-8"))
        database.execute("PRAGMA journal_mode = WAL")
        return database.execute("SELECT space, kind, id, sort, body FROM records").fetchall()


def restore_bucket(project):
    bucket = storage.Client(project.id, AnonymousCredentials()).bucket(project.data_bucket)
    folder = RELEASE / "cloud/bucket"
    for path in filter(Path.is_file, folder.rglob("*")):
        bucket.blob(path.relative_to(folder).as_posix()).upload_from_string(path.read_bytes())


def restore_firestore(project):
    # Records name their bucket, and each test has one of its own.
    dump = (RELEASE / "cloud/firestore.jsonl").read_bytes()
    lines = dump.replace(RELEASED_BUCKET.encode(), project.data_bucket.encode()).splitlines()
    documents = {
        each["path"]: {name: _value(value) for name, value in each["fields"].items()}
        for each in map(json.loads, lines)
    }
    database = firestore.Client(project.id, AnonymousCredentials())
    batch = database.batch()
    for path, fields in documents.items():
        batch.create(database.document(path), fields)
    batch.commit()
    return [
        (*map(unquote, path.split("/")[1:]), fields["order"], _body(fields, documents))
        for path, fields in documents.items()
        if "order" in fields
    ]


def _value(dumped):
    match dumped:
        case {"base64": text}:
            return base64.b64decode(text)
        case {"vector": numbers}:
            return Vector(numbers)
    return dumped


def _body(fields, documents):
    if "body" in fields:
        return fields["body"]
    parts = [
        part["data"]
        for path, part in documents.items()
        if "/_parts/" in path and part["stamp"] == fields["stamp"]
    ]
    return decompress(b"".join([fields["data"], *parts])).decode()
