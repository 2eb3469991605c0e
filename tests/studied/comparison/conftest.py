import pytest

from picoline.adapters.mesh import MeshIndex


@pytest.fixture(scope="session")
def vocabulary(tmp_path_factory):
    return MeshIndex(tmp_path_factory.mktemp("home"))
