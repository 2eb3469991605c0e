"""Keeps every thread, process and instance that shares a store under the registry's rate limit."""

import ipaddress
import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from picoline.core.errors import ConflictError, ServiceError
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import Record, Records, pause_after_conflict

GAP_SECONDS = 1.3
"""46 requests a minute. The registry publishes no limit, but about 50 is often quoted."""
LONGEST_WAIT_SECONDS = 45
_MOST_TRIES = 20


class Turns(Record):
    KIND = "registry_turns"

    space: str = GLOBAL
    id: str = "turns"
    last: float = 0
    """The last moment given out for a request, as a Unix time."""


@dataclass(frozen=True)
class RegistryPace:
    records: Records
    clock: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep

    def wait_for_turn(self) -> None:
        for tries in range(_MOST_TRIES):
            turns = self.records.get(Turns, GLOBAL, "turns") or Turns()
            now = self.clock()
            # No turn is given this far ahead, so the clock has been set back since.
            last = now if turns.last > now + 2 * LONGEST_WAIT_SECONDS else turns.last
            turns.last = max(now, last + GAP_SECONDS)
            if turns.last > now + LONGEST_WAIT_SECONDS:
                break
            try:
                self.records.commit(turns)
            except ConflictError:
                self.sleep(pause_after_conflict(tries))
            else:
                self.sleep(max(0, turns.last - self.clock()))
                return
        raise ServiceError("More requests are waiting for ClinicalTrials.gov than its rate limit allows.")


def is_loopback(url: str | None) -> bool:
    host = urlsplit(url or "").hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
