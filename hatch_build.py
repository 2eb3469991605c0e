"""Puts the MeSH index into every wheel, and beside the source of an editable install."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MeshHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        command = [sys.executable, "-m", "picoline.adapters.mesh"]
        # A checkout can build it later; a wheel without it would stay broken.
        subprocess.run(command, cwd=f"{self.root}/shared", check=version != "editable")
        build_data["artifacts"].append("/shared/picoline/adapters/mesh/mesh.sqlite")
