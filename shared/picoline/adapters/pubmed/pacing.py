"""Keeps every thread, process and instance that shares a store within PubMed's rate limit.

A limit of N a second is N lanes, each a record that lets one request through in a window. So callers
seldom want the same record, and none is written more than about once a second, which suits Firestore.
"""

import random
import threading
import time
from collections.abc import Callable

from picoline.core.errors import ConflictError, ServiceError
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import Record, Records, pause_after_conflict

WINDOW_SECONDS = 1.15
"""PubMed's second, and a margin for late starts, uneven travel times and clocks."""
LONGEST_WAIT_SECONDS = 20
_LATEST_START_SECONDS = 0.1
_MOST_TRIES = 20
_BUSY = "PubMed is throttling: more requests are waiting than its rate limit allows. Try again later."


class Lane(Record):
    KIND = "pubmed_lane"

    space: str = GLOBAL
    turn: float = 0
    """The last moment given out for a request, as a Unix time."""


class SharedPace:
    def __init__(
        self,
        records: Records,
        per_second: int,
        *,
        clock: Callable[[], float] = time.time,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._records = records
        self._ids = [str(number) for number in range(per_second)]
        self._clock = clock
        self._sleep = sleep
        # Threads queue here, so that only processes contend for the records.
        self._lock = threading.Lock()

    def wait_for_turn(self) -> None:
        """Raises ServiceError, and gives no turn, when the store fails or the queue is too long."""
        deadline = self._clock() + LONGEST_WAIT_SECONDS
        if not self._lock.acquire(timeout=LONGEST_WAIT_SECONDS):
            raise ServiceError(_BUSY)
        try:
            turn = self._reserve(deadline)
        finally:
            self._lock.release()
        if (wait := turn - self._clock()) > 0:
            self._sleep(wait)

    def _reserve(self, deadline: float) -> float:
        lane = None
        for tries in range(_MOST_TRIES):
            lane = lane or self._next_lane()
            if lane.turn > deadline:
                break
            started = self._clock()
            try:
                self._records.commit(lane)
            except ConflictError:
                lane = None
                self._sleep(pause_after_conflict(tries))
                continue
            now = self._clock()
            if now - lane.turn <= _LATEST_START_SECONDS:
                return lane.turn
            # The turn passed during a slow write. Going now would crowd the next, so move it past another.
            lane.turn = now + (now - started)
        raise ServiceError(_BUSY)

    def _next_lane(self) -> Lane:
        stored = self._records.get_many(Lane, GLOBAL, self._ids)
        lanes = [lane or Lane(id=lane_id) for lane, lane_id in zip(stored, self._ids, strict=True)]
        now = self._clock()
        for lane in lanes:
            # No turn is given this far ahead, so the clock has been set back since.
            last = now if lane.turn > now + 2 * LONGEST_WAIT_SECONDS else lane.turn
            lane.turn = max(now, last + WINDOW_SECONDS)
        return min(lanes, key=lambda lane: (lane.turn, random.random()))
