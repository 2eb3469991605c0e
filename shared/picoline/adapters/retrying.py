"""Tries a call to an outside service again, with jittered backoff and within a time budget."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, TypeVar

from picoline.core.errors import ServiceError

if TYPE_CHECKING:
    from tenacity import RetryCallState

T = TypeVar("T")
TRANSIENT_STATUSES = frozenset({408, 429, 500, 502, 503, 504, 529})
_log = logging.getLogger(__name__)


class TransientError(ServiceError):
    """A failure that may pass. `retry_after` is the wait in seconds that the service asked for."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Retries:
    attempts: int = 5
    budget: float = 30
    """No attempt starts later than this many seconds after the first."""
    sleep: Callable[[float], None] = time.sleep

    def run(self, call: Callable[[], T]) -> T:
        """Raises the last TransientError once the attempts or the budget are spent."""
        import tenacity

        backoff = tenacity.wait_exponential(max=8) + tenacity.wait_random(0, 1)
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            wait=lambda state: max(backoff(state), _failure(state).retry_after),
            stop=self._spent,
            sleep=self.sleep,
            before_sleep=_log_retry,
            reraise=True,
        )(call)

    def _spent(self, state: "RetryCallState") -> bool:
        elapsed = max(state.seconds_since_start or 0, state.idle_for)
        return state.attempt_number >= self.attempts or elapsed + state.upcoming_sleep > self.budget


def seconds_to_wait(retry_after: str | None) -> float:
    """Reads a Retry-After header, in seconds or as a date. One that cannot be read asks for no wait."""
    try:
        seconds = float(retry_after or 0)
    except ValueError:
        try:
            moment = parsedate_to_datetime(retry_after or "")
        except ValueError:
            return 0
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return max(seconds, 0) if math.isfinite(seconds) else 0


def _failure(state: "RetryCallState") -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error


def _log_retry(state: "RetryCallState") -> None:
    _log.info("%s Trying again in %.1f s.", _failure(state), state.upcoming_sleep)
