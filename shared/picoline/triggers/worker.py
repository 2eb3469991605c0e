"""Acts on one message pushed by Pub/Sub: a job to run, or the scheduler's call for a sweep."""

import base64
import logging
from http import HTTPStatus
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from picoline.core.logs import log_context, trace_from
from picoline.core.ports.bus import JobRef
from picoline.wiring import App

log = logging.getLogger(__name__)

_Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$")]


class _Message(BaseModel):
    data: str
    attributes: dict[str, str] | None = None


class _Push(BaseModel):
    message: _Message


class _Run(BaseModel):
    space: _Name
    id: _Name


class _Sweep(BaseModel):
    sweep: Literal[True]


_ORDER: TypeAdapter[_Run | _Sweep] = TypeAdapter(_Run | _Sweep)


def receive_push(app: App, body: bytes, trace: str | None = None) -> HTTPStatus:
    """Anything but 204 is delivered again, and in the end to the dead-letter topic and its alert.

    So only what needs an operator is refused. A job that failed, or waits out a backoff or a lease,
    is acknowledged: its record says what comes next, and a sweep sends a new message when that is due.
    """
    with log_context(trace=trace):
        try:
            message = _Push.model_validate_json(body).message
            order = _ORDER.validate_json(base64.b64decode(message.data))
        except ValueError:
            log.error("The message is neither a job nor a sweep. Check who publishes to the jobs topic.")
            return HTTPStatus.BAD_REQUEST
        job_id = order.id if isinstance(order, _Run) else None
        with log_context(trace=trace_from(message.attributes or {}), job_id=job_id):
            try:
                _obey(app, order)
            except Exception:
                log.exception("The message could not be handled, so it will come again.")
                return HTTPStatus.SERVICE_UNAVAILABLE
    return HTTPStatus.NO_CONTENT


def _obey(app: App, order: _Run | _Sweep) -> None:
    if isinstance(order, _Sweep):
        log.info("The sweep published %d jobs again.", app.queue.sweep(grace=app.job_policy.grace))
    else:
        app.runner.run(JobRef(order.space, order.id))
