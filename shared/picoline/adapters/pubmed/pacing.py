"""Keeps every thread, process and instance that shares a store within PubMed's rate limit."""

import random
import threading
import time
from collections.abc import Callable
from typing import ClassVar

from picoline.errors import ConflictError, ServiceError
from picoline.ports.store import GLOBAL
from picoline.storage import Record, Records

WINDOW_SECONDS = 1.1
"""PubMed's second, and a margin for uneven travel times and clocks."""
LONGEST_WAIT_SECONDS = 20
_RECORD_ID = "pubmed"
_MOST_CONFLICTS = 20
_BUSY = "PubMed is throttling: more requests are waiting than its rate limit allows. Try again later."


class Turns(Record):
    """The latest moments given out for a request, as Unix times, oldest first."""

    KIND: ClassVar[str] = "rate_turns"

    space: str = GLOBAL
    id: str = _RECORD_ID
    moments: list[float] = []


class SharedPace:
    """A request goes at once unless `per_second` others have turns in the window before it."""

    def __init__(
        self,
        records: Records,
        per_second: int,
        *,
        clock: Callable[[], float] = time.time,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._records = records
        self._per_second = per_second
        self._clock = clock
        self._sleep = sleep
        # Threads queue here, so that only processes contend for the record.
        self._lock = threading.Lock()

    def wait_for_turn(self) -> None:
        """Raises ServiceError, and gives no turn, when the store fails or the queue is too long."""
        if not self._lock.acquire(timeout=LONGEST_WAIT_SECONDS):
            raise ServiceError(_BUSY)
        try:
            moment = self._reserve()
        finally:
            self._lock.release()
        if (wait := moment - self._clock()) > 0:
            self._sleep(wait)

    def _reserve(self) -> float:
        for conflicts in range(_MOST_CONFLICTS):
            turns = self._records.get(Turns, GLOBAL, _RECORD_ID) or Turns()
            now = self._clock()
            # Nobody is given a turn this far ahead: the clock has been set back since.
            taken = [moment for moment in turns.moments if moment < now + 2 * LONGEST_WAIT_SECONDS]
            full = len(taken) >= self._per_second
            moment = max(now, taken[-self._per_second] + WINDOW_SECONDS) if full else now
            if moment - now > LONGEST_WAIT_SECONDS:
                raise ServiceError(_BUSY)
            turns.moments = sorted([*taken, moment])[-self._per_second :]
            try:
                self._records.commit(turns)
            except ConflictError:
                self._sleep(random.uniform(0, min(0.01 * 2**conflicts, 0.5)))
            else:
                return moment
        raise ServiceError(_BUSY)
