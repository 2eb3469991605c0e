"""Stands in for Eventarc, as the Storage emulator sends no notifications."""

import time
from typing import Any

import requests

from tools.local_cloud.project import CloudProject, call

_LONGEST_WAIT_SECONDS = 30


class Relay:
    """Tells `ingest` of each new version of each upload, again and again until it is acknowledged."""

    def __init__(self, project: CloudProject, ingest_url: str, *, first_wait: float = 1) -> None:
        self._project = project
        self._ingest_url = ingest_url
        self._first_wait = first_wait
        self._seen: set[tuple[str, str]] = set()
        self._waiting: list[tuple[float, float, dict[str, Any]]] = []

    def step(self) -> None:
        for upload in self._project.uploads():
            if (version := (upload["name"], upload["generation"])) not in self._seen:
                self._seen.add(version)
                self._waiting.append((0, self._first_wait, upload))
        waiting, self._waiting = self._waiting, []
        for due, wait, upload in waiting:
            if due > time.monotonic():
                self._waiting.append((due, wait, upload))
            elif not self._deliver(upload):
                self._waiting.append((time.monotonic() + wait, min(2 * wait, _LONGEST_WAIT_SECONDS), upload))

    def _deliver(self, upload: dict[str, Any]) -> bool:
        headers = {
            "ce-specversion": "1.0",
            "ce-id": str(upload["generation"]),
            "ce-type": "google.cloud.storage.object.v1.finalized",
            "ce-source": f"//storage.googleapis.com/projects/_/buckets/{upload['bucket']}",
        }
        data = {name: str(upload[name]) for name in ("bucket", "name", "generation", "size", "contentType")}
        try:
            return call("POST", self._ingest_url, headers=headers, json=data).ok
        except requests.RequestException:
            return False
