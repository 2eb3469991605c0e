import html
import json
import re
import subprocess

import httpx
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


def test_the_app_is_served_with_its_assets_and_translations(programs, tmp_path):
    command = [programs / "picoline", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=link.partition("/sign-in")[0], trust_env=False, timeout=60) as browser:
                browser.get(link)
                project = browser.post(
                    "/api/v1/projects", json={"name": "A"}, headers={"X-Requested-With": "test"}
                )
                for step in ("question", "search", "library", "protocols", "studied"):
                    page = browser.get(
                        f"/projects/{project.json()['id']}/{step}", headers={"Accept-Language": "cs"}
                    )
                    assert (page.status_code, "Knihovna" in page.text) == (200, True), step
                    assets = re.findall(r'"(/assets\?[^"]+)"', page.text)
                    assert {browser.get(html.unescape(asset)).status_code for asset in assets} == {200}
        finally:
            server.terminate()
