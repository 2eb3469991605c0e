"""One suite for each port, run against every adapter of that port."""

import pytest

from picoline.adapters.files import FolderBlobs
from picoline.adapters.sqlite import SqliteStore


@pytest.fixture(params=["sqlite"])
def store(request, tmp_path):
    return SqliteStore(tmp_path / "store.db")


@pytest.fixture(params=["folder"])
def blobs(request, tmp_path):
    return FolderBlobs(tmp_path / "blobs")
