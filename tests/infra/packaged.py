"""A built zip, installed and started as the cloud does it: alone, with only its own requirements."""

import base64
import json
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from tests.installing import new_environment
from tools.local_cloud.processes import HOST, Server, free_port
from tools.local_cloud.project import call


@dataclass(frozen=True)
class Packaged:
    name: str
    source: Path
    programs: Path

    @classmethod
    def install(cls, archive, folder, *options):
        source = folder / "source"
        with ZipFile(archive) as files:
            files.extractall(source)
        requirements = ("--require-hashes", "--requirement", source / "requirements.txt")
        return cls(archive.stem, source, new_environment(folder / "environment", *requirements, *options))

    @contextmanager
    def running(self, environment):
        port = free_port()
        options = [f"--target={self.name}", f"--host={HOST}", f"--port={port}"]
        command = [str(self.programs / "functions-framework"), *options]
        server = Server(self.name, command, port=port, folder=self.source, environment=environment)
        try:
            yield server
        finally:
            server.stop()


def environment_without_services():
    """The emulator variables keep Google's clients on loopback and from looking for credentials."""
    nowhere = f"{HOST}:{free_port()}"
    return {
        "FIRESTORE_EMULATOR_HOST": nowhere,
        "PUBSUB_EMULATOR_HOST": nowhere,
        "STORAGE_EMULATOR_HOST": f"http://{nowhere}",
        "PICOLINE_SIGNING_KEYS_URL": f"http://{nowhere}",
        "NO_GCE_CHECK": "true",
        "PICOLINE_CLOUD_PROJECT": "demo-zips",
        "PICOLINE_DATA_BUCKET": "demo-data",
        "PICOLINE_UPLOAD_BUCKET": "demo-uploads",
        "PICOLINE_FIREBASE_PROJECT": "demo-zips",
    }


def storage_event(data):
    headers = {
        "ce-specversion": "1.0",
        "ce-id": "1",
        "ce-type": "google.cloud.storage.object.v1.finalized",
        "ce-source": "//storage.googleapis.com/projects/_/buckets/uploads",
    }
    return {"method": "POST", "path": "/", "headers": headers, "json": data}


def push(body):
    message = {"data": base64.b64encode(json.dumps(body).encode()).decode()}
    return {"method": "POST", "path": "/", "json": {"message": message}}


NEEDING_NO_SERVICE = {
    "api": ({"method": "GET", "path": "/api/v1/health"}, 200),
    "ingest": (storage_event({"names": "no object"}), 200),
    "worker": (push("neither a job nor a sweep"), 400),
}
"""For each function, a request that its own code answers, and the status of that answer."""


def send(server, request):
    options = dict(request)
    return call(options.pop("method"), server.url + options.pop("path"), **options)
