"""Starts and stops the Firestore, Pub/Sub and Storage emulators."""

import importlib.util
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from tools.local_cloud.processes import HOST, LocalCloudError, Server, free_port

_JARS = {
    "firestore": "cloud-firestore-emulator/cloud-firestore-emulator.jar",
    "pubsub": "pubsub-emulator/lib/*.jar",
}
_FIRESTORE_MAIN = "com.google.cloud.datastore.emulator.firestore.CloudFirestore"
_SMALL_JAVA = ("java", "-Xms32m", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")


def what_is_missing() -> str | None:
    """What to install before the emulators can run, or None when they can."""
    missing = [f"google-cloud-cli-{name}-emulator" for name in _JARS if _jar(name) is None]
    if shutil.which("java") is None:
        missing.append("Java 17 or newer")
    if importlib.util.find_spec("gcp_storage_emulator") is None:
        missing.append("gcp-storage-emulator (from PyPI)")
    if not missing:
        return None
    return (
        f"The emulators need {', '.join(missing)}. Install that, and put gcloud on PATH "
        "or set CLOUD_SDK_PLATFORM to the Cloud SDK's platform folder."
    )


class Emulators:
    """A context manager. What the emulators hold is in memory, and is gone when they stop."""

    def __enter__(self) -> Self:
        if missing := what_is_missing():
            raise LocalCloudError(missing)
        with ExitStack() as self._stack:
            self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="emulators-")))
            self.firestore = self._start(
                "firestore", *_SMALL_JAVA, "-cp", str(_jar("firestore")), _FIRESTORE_MAIN
            )
            self.pubsub = self._start("pubsub", *_SMALL_JAVA, "-jar", str(_jar("pubsub")))
            self.storage = self._start(
                "storage", sys.executable, "-m", "gcp_storage_emulator", "start", "--in-memory", "--quiet"
            )
            for server in self.servers:
                server.wait_until_listening()
            self._running = self._stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def servers(self) -> list[Server]:
        return [self.firestore, self.pubsub, self.storage]

    @property
    def environment(self) -> dict[str, str]:
        return {
            "FIRESTORE_EMULATOR_HOST": self.firestore.address,
            "PUBSUB_EMULATOR_HOST": self.pubsub.address,
            "STORAGE_EMULATOR_HOST": self.storage.url,
            "NO_GCE_CHECK": "true",
        }

    def _start(self, name: str, *command: str) -> Server:
        port = free_port()
        arguments = [*command, f"--host={HOST}", f"--port={port}"]
        server = Server(name, arguments, port=port, folder=self._folder, environment=os.environ)
        self._stack.callback(server.stop)
        return server


def _jar(name: str) -> Path | None:
    if folder := os.environ.get("CLOUD_SDK_PLATFORM"):
        platform = Path(folder).absolute()
    elif gcloud := shutil.which("gcloud"):
        platform = Path(gcloud).resolve().parents[1] / "platform"
    else:
        return None
    return max(platform.glob(_JARS[name]), default=None)
