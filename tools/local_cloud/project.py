"""One cloud project on the emulators: its buckets, topics and subscriptions."""

import base64
import json
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import requests

from tools.local_cloud.emulators import Emulators

JOBS_TOPIC = "picoline-jobs"
EVENTS_TOPIC = "picoline-criteria-extracted"
DEAD_LETTER_TOPIC = "picoline-dead-letters"


def call(method: str, url: str, *, timeout: float = 60, **options: Any) -> requests.Response:
    with requests.Session() as session:
        session.trust_env = False  # a proxy cannot reach loopback
        return session.request(method, url, timeout=timeout, **options)


@dataclass(frozen=True)
class Message:
    body: Any
    attributes: dict[str, str]


class CloudProject:
    """Projects on the same emulators share nothing. A pull subscription has its topic's name."""

    def __init__(self, emulators: Emulators, project_id: str) -> None:
        self.emulators = emulators
        self.id = project_id
        self.data_bucket = f"{project_id}-data"
        self.upload_bucket = f"{project_id}-uploads"

    @classmethod
    def create(cls, emulators: Emulators) -> "CloudProject":
        project = cls(emulators, f"demo-{secrets.token_hex(4)}")
        for bucket in (project.data_bucket, project.upload_bucket):
            project._storage("POST", "storage/v1/b", params={"project": project.id}, json={"name": bucket})
        for topic in (JOBS_TOPIC, EVENTS_TOPIC, DEAD_LETTER_TOPIC):
            project._pubsub("PUT", f"topics/{topic}", {})
        project.subscribe(EVENTS_TOPIC)
        project.subscribe(DEAD_LETTER_TOPIC)
        return project

    @property
    def environment(self) -> dict[str, str]:
        return self.emulators.environment | {
            "PICOLINE_CLOUD_PROJECT": self.id,
            "PICOLINE_DATA_BUCKET": self.data_bucket,
            "PICOLINE_UPLOAD_BUCKET": self.upload_bucket,
            "PICOLINE_JOBS_TOPIC": JOBS_TOPIC,
            "PICOLINE_EVENTS_TOPIC": EVENTS_TOPIC,
        }

    def subscribe(self, topic: str) -> None:
        self._pubsub("PUT", f"subscriptions/{topic}", {"topic": self._topic(topic)})

    def push_jobs_to(self, url: str) -> None:
        subscription = {
            "topic": self._topic(JOBS_TOPIC),
            "pushConfig": {"pushEndpoint": url},
            "ackDeadlineSeconds": 600,
            "deadLetterPolicy": {
                "deadLetterTopic": self._topic(DEAD_LETTER_TOPIC),
                "maxDeliveryAttempts": 5,
            },
        }
        self._pubsub("PUT", "subscriptions/picoline-worker", subscription)

    def stop_pushing_jobs(self) -> None:
        """Emulators that outlive the worker would go on calling its port."""
        with suppress(requests.ConnectionError):  # an emulator that has stopped pushes nothing
            self._pubsub("DELETE", "subscriptions/picoline-worker", None)

    def publish(self, topic: str, body: object) -> None:
        data = base64.b64encode(json.dumps(body).encode()).decode()
        self._pubsub("POST", f"topics/{topic}:publish", {"messages": [{"data": data}]})

    def pull(self, topic: str) -> list[Message]:
        """Take and acknowledge the messages that are waiting now."""
        request = {"maxMessages": 1000, "returnImmediately": True}
        received = self._pubsub("POST", f"subscriptions/{topic}:pull", request).get("receivedMessages", [])
        if received:
            acknowledged = {"ackIds": [each["ackId"] for each in received]}
            self._pubsub("POST", f"subscriptions/{topic}:acknowledge", acknowledged)
        messages = [each["message"] for each in received]
        return [Message(json.loads(base64.b64decode(m["data"])), m.get("attributes", {})) for m in messages]

    def upload(self, name: str, content: bytes) -> dict[str, Any]:
        """Drop a file in the upload bucket, and return the object as Storage describes it."""
        path = f"upload/storage/v1/b/{self.upload_bucket}/o"
        return self._storage("POST", path, params={"uploadType": "media", "name": name}, data=content)

    def uploads(self) -> list[dict[str, Any]]:
        return list(self._storage("GET", f"storage/v1/b/{self.upload_bucket}/o").get("items", []))

    def _topic(self, name: str) -> str:
        return f"projects/{self.id}/topics/{name}"

    def _pubsub(self, method: str, path: str, body: Mapping[str, object] | None) -> dict[str, Any]:
        return _json(call(method, f"{self.emulators.pubsub.url}/v1/projects/{self.id}/{path}", json=body))

    def _storage(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        return _json(call(method, f"{self.emulators.storage.url}/{path}", **options))


def _json(reply: requests.Response) -> dict[str, Any]:
    reply.raise_for_status()
    return dict(reply.json())
