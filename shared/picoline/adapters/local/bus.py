"""The Bus on a laptop, where the job records themselves are the queue."""

import logging
import threading

from picoline.core.ports.bus import JobRef

log = logging.getLogger(__name__)


class LocalBus:
    def __init__(self, work_waiting: threading.Event) -> None:
        self._work_waiting = work_waiting

    def publish(self, job: JobRef) -> None:
        self._work_waiting.set()

    def announce(self, event: str, body: str) -> None:
        """Nobody subscribes on a laptop; the job that announces keeps the event in the store."""
        log.info("Event %s: %s", event, body)
