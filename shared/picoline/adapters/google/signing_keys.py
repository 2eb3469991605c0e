"""A publisher's signing keys, fetched rarely and kept through short outages."""

import json
import logging
import math
import threading
import time
from collections.abc import Callable

import jwt

from picoline.adapters.http import Downloader
from picoline.core.errors import PicolineError, ServiceError
from picoline.core.messages import _

log = logging.getLogger(__name__)

FRESH_SECONDS = 3600
USABLE_SECONDS = 6 * 3600
PAUSE_SECONDS = 60
PAUSE_AFTER_FAILURE_SECONDS = 5


class SigningKeys:
    """Unlike PyJWKClient, it also pauses after a failed fetch, and uses stale keys meanwhile."""

    def __init__(self, url: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._url = url
        self._clock = clock
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched_at = -math.inf
        self._next_fetch = -math.inf
        self._failing = False
        self._lock = threading.Lock()

    def get(self, key_id: str) -> jwt.PyJWK | None:
        """None when the publisher has no such key. Raises ServiceError when that cannot be known."""
        if key := self._held(key_id, FRESH_SECONDS):
            return key
        with self._lock:
            # Anyone can invent a key id, so the clock decides how often to fetch.
            if self._clock() >= self._next_fetch:
                self._refresh()
            key = self._held(key_id, USABLE_SECONDS)
            if key is None and self._failing:
                raise ServiceError(
                    _("Sign-in cannot be checked, as Google's keys are out of reach. Try again.")
                )
            return key

    def _held(self, key_id: str, max_age: float) -> jwt.PyJWK | None:
        return self._keys.get(key_id) if self._clock() - self._fetched_at < max_age else None

    def _refresh(self) -> None:
        try:
            self._keys = self._download()
        except (PicolineError, jwt.PyJWTError, ValueError) as error:
            log.warning("Fetching signing keys from %s failed: %s", self._url, error)
            self._failing = True
        else:
            self._failing, self._fetched_at = False, self._clock()
        self._next_fetch = self._clock() + (PAUSE_AFTER_FAILURE_SECONDS if self._failing else PAUSE_SECONDS)

    def _download(self) -> dict[str | None, jwt.PyJWK]:
        reply = Downloader("Google", timeout=5, seconds=10, max_bytes=2**20).fetch(self._url)
        if reply.status != 200 or not isinstance(key_set := json.loads(reply.body), dict):
            raise ValueError("The reply is no key set.")
        return {key.key_id: key for key in jwt.PyJWKSet.from_dict(key_set).keys}
