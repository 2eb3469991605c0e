"""Installs the project as its users do, away from the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.reference import ROOT

UV = shutil.which("uv", path=str(ROOT / ".tools" / "bin")) or shutil.which("uv")
needs_uv = pytest.mark.skipif(UV is None, reason="uv is not installed; ./check installs it")


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def new_environment(folder: Path, *requirements) -> Path:
    """Returns the folder of its programs."""
    call(UV, "venv", "--python", sys.executable, folder)
    call(UV, "pip", "install", "--python", folder / "bin" / "python", *requirements, cwd=folder)
    return folder / "bin"


def working_tree_as_repository(folder: Path) -> Path:
    for name in call("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    call("git", "init", "--quiet", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Copy", cwd=folder
    )
    return folder
