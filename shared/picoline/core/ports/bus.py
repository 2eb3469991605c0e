"""Wakes workers and tells other systems what happened. Delivery is at least once and unordered."""

from typing import NamedTuple, Protocol


class JobRef(NamedTuple):
    space: str
    id: str


class Bus(Protocol):
    """Both methods raise ServiceError when the message was not accepted."""

    def publish(self, job: JobRef) -> None: ...

    def announce(self, event: str, body: str) -> None:
        """Send a named event with a JSON body to whoever listens."""
