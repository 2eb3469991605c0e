"""Keeps every thread, process and instance that shares a store within a service's rate limit.

A limit of N in a window is N lanes, each a record that lets one request through in a window. So callers
seldom want the same record, and none is written more than about once a second, which suits Firestore.
"""

import random
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import ConfigDict, Field

from picoline.core.errors import ServiceError
from picoline.core.messages import _
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import Record, Records, retry_on_conflict

_LATEST_START_SECONDS = 0.1


class Lane(Record):
    SERVICE: ClassVar[str]
    WINDOW_SECONDS: ClassVar[float]
    LONGEST_WAIT_SECONDS: ClassVar[float]

    space: str = GLOBAL
    turn: float = 0
    """The last moment given out for a request, as a Unix time."""


class PubMedLane(Lane):
    KIND = "pubmed_lane"
    SERVICE = "PubMed"
    WINDOW_SECONDS = 1.15  # PubMed's second, and a margin for late starts, uneven travel times and clocks.
    LONGEST_WAIT_SECONDS = 20


class RegistryLane(Lane):
    KIND = "registry_turns"
    SERVICE = "ClinicalTrials.gov"
    WINDOW_SECONDS = 1.3  # 46 a minute. The registry publishes no limit, but about 50 is often quoted.
    LONGEST_WAIT_SECONDS = 45

    model_config = ConfigDict(serialize_by_alias=True)
    turn: float = Field(default=0, alias="last")


@dataclass(frozen=True)
class Pacer:
    records: Records
    kind: type[Lane]
    lane_ids: Sequence[str]
    clock: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep
    # Threads queue here, so that only processes contend for the records.
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def wait_for_turn(self) -> None:
        """Raises ServiceError, and gives no turn, when the store fails or the queue is too long."""
        patience = self.kind.LONGEST_WAIT_SECONDS
        deadline = self.clock() + patience
        if not self._lock.acquire(timeout=patience):
            raise self._busy()
        try:
            turn = retry_on_conflict(self._reserve, seconds=patience, sleep=self.sleep)(deadline)
        finally:
            self._lock.release()
        if (wait := turn - self.clock()) > 0:
            self.sleep(wait)

    def _reserve(self, deadline: float) -> float:
        lane = self._next_lane()
        while lane.turn <= deadline:
            started = self.clock()
            self.records.commit(lane)
            now = self.clock()
            if now - lane.turn <= _LATEST_START_SECONDS:
                return lane.turn
            # The turn passed during a slow write. Going now would crowd the next, so move it past another.
            lane.turn = now + (now - started)
        raise self._busy()

    def _next_lane(self) -> Lane:
        stored = self.records.get_many(self.kind, GLOBAL, self.lane_ids)
        lanes = [lane or self.kind(id=name) for lane, name in zip(stored, self.lane_ids, strict=True)]
        now = self.clock()
        for lane in lanes:
            # No turn is given this far ahead, so the clock has been set back since.
            last = now if lane.turn > now + 2 * lane.LONGEST_WAIT_SECONDS else lane.turn
            lane.turn = max(now, last + lane.WINDOW_SECONDS)
        return min(lanes, key=lambda lane: (lane.turn, random.random()))

    def _busy(self) -> ServiceError:
        return ServiceError(
            _(
                "{service} is throttling: more requests are waiting than "
                "its rate limit allows. Try again later.",
                service=self.kind.SERVICE,
            )
        )
