"""Whatever was derived with this layer notices when it changes. Each test edits a copy of the package."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import picoline

PACKAGE = Path(picoline.__file__).parent
FOLD_V_AS_W = "\n_fold = fold\ndef fold(text): return _fold(text).replace('v', 'w')\n"


class Copy:
    def __init__(self, root):
        self.root = root
        self.package = root / "shared/picoline"
        shutil.copytree(PACKAGE, self.package, ignore=shutil.ignore_patterns("*.sqlite"))

    def append(self, file, text=FOLD_V_AS_W):
        with (self.package / "language" / file).open("a") as opened:
            opened.write(text)

    def run(self, code):
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=self.package.parent, capture_output=True, text=True
        )
        assert not done.returncode, done.stderr
        return done.stdout.strip()


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path / "checkout")


def test_cached_batches_notice_code_and_word_lists(copy):
    code = "from picoline.criteria.recipes import code_fingerprint; print(code_fingerprint())"
    seen = [copy.run(code), copy.run(code)]
    for file in ("tokens.py", "thesauri/drug_classes.txt"):
        copy.append(file, "# changed\n")
        seen.append(copy.run(code))
    assert seen[0] == seen[1] and len(set(seen)) == 3


def test_the_librarys_index_is_made_again(copy):
    code = """
from picoline.core.ports.articles import Article
from picoline.wiring import App
app = App()
project = app.projects.named("default").id
app.library.add(project, [Article(pmid="1", title="Fever")], source="test")
print(app.library_search.keywords(project, "fever", 1).count)
"""
    assert copy.run(code) == "1"
    copy.append("folding.py")
    assert copy.run(code) == "1"


def test_the_built_in_mesh_index_is_built_again(copy, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    code = """
from picoline.adapters.mesh import building, layout
from picoline.wiring import App
building.fetch = lambda *_: []
building.read_wheels = lambda: print("built") or {"D1": layout.Record("D1", "Fever")}
building.ensure_index()
print(len(App().vocabulary.lookup("fever")))
"""
    assert [copy.run(code), copy.run(code)] == ["built\n1", "1"]
    copy.append("folding.py")
    assert copy.run(code) == "built\n1"


def test_set_up_runs_again(copy):
    for name in ("uv.lock", "pyproject.toml", ".tools/bin/uv", ".venv/bin/python"):
        (copy.root / name).parent.mkdir(parents=True, exist_ok=True)
        (copy.root / name).write_text("#!/bin/sh\n")
        (copy.root / name).chmod(0o755)
    (copy.package / "adapters/mesh/mesh.sqlite").touch()

    def sets_up():
        script = PACKAGE.parents[1] / "scripts/environment.sh"
        command = ["bash", "-c", 'ROOT=$1; source "$2"; set_up run', "-", copy.root, script]
        return "Setting up" in subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert [sets_up(), sets_up()] == [True, False]
    copy.append("folding.py")
    assert sets_up()
