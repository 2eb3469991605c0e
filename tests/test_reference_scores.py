"""The figures in the docs, held by the reference scorer: it exits with 1 when a target is missed."""

import os
import subprocess
import sys

import pytest

from tests.reference import REFERENCE, needs_reference


@needs_reference
@pytest.mark.parametrize("task", ["protocols", "annotated", "questions", "strategies"])
def test_the_targets_hold_on_real_data(task):
    environment = os.environ | {"PICOLINE_CMD": f"'{sys.executable}' -m picoline"}
    command = [sys.executable, REFERENCE / "score.py", task]
    scored = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert scored.returncode == 0, scored.stdout + scored.stderr
