import json

import pytest

from tests.doubles.documents import protocol_pdf
from tests.installing import UV, call, needs_uv, new_environment, working_tree_as_repository

pytestmark = needs_uv


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, tmp_path_factory):
    repository = working_tree_as_repository(tmp_path_factory.mktemp("repository"))
    requirement = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        call(UV, "build", "--wheel", cwd=repository)
        [requirement] = (repository / "dist").glob("*.whl")
    return new_environment(tmp_path_factory.mktemp("installed") / "venv", requirement)


def test_extract_works_outside_the_checkout(programs, tmp_path):
    (tmp_path / "a.pdf").write_bytes(protocol_pdf())
    batch = json.loads(call(programs / "picoline", "extract", "a.pdf", "--json", cwd=tmp_path))
    assert batch["criteria"][0]["numeric_thresholds"][0]["value"] == 18


def test_the_sample_protocol_is_shipped(programs, tmp_path):
    assert json.loads(call(programs / "picoline", "demo", "--json", cwd=tmp_path))["criteria"]


def test_the_prompts_are_shipped(programs, tmp_path):
    program = "import importlib.resources as r; print(*r.files('picoline_prompts').rglob('*'))"
    assert ".j2" in call(programs / "python", "-c", program, cwd=tmp_path)


def test_the_mesh_index_is_shipped(programs, tmp_path):
    found = json.loads(call(programs / "picoline", "mesh", "lookup", "heart attack", "--json", cwd=tmp_path))
    assert found["concepts"][0]["heading"] == "Myocardial Infarction"
