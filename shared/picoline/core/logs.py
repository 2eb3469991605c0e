"""Ties log lines to the job and the request that caused them, and keeps secrets and documents out."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import Protocol

from picoline.core.errors import InputError, PicolineError

_context: ContextVar[Mapping[str, str]] = ContextVar("log_context", default=MappingProxyType({}))
_TRACE_ID = re.compile(r"(?:[0-9a-f]{2}-)?([0-9a-f]{32})(?![0-9a-f])")
_MAX_CAUSES = 5


class _Headers(Protocol):
    def get(self, name: str, /) -> str | None: ...


@contextmanager
def log_context(**fields: str | None) -> Iterator[None]:
    token = _context.set({**_context.get(), **{name: value for name, value in fields.items() if value}})
    try:
        yield
    finally:
        _context.reset(token)


def current_trace() -> str | None:
    return _context.get().get("trace")


def trace_from(headers: _Headers) -> str | None:
    """The trace id in a request's headers or a message's attributes. Nothing else of them is kept."""
    for name in ("trace", "traceparent", "X-Cloud-Trace-Context"):
        if found := _TRACE_ID.match(str(headers.get(name) or "").lower()):
            return found[1]
    return None


def configure_json_logs(cloud_project: str | None) -> None:
    """Send every log record to stderr as one line that Cloud Logging parses."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter(cloud_project))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("picoline").setLevel(logging.INFO)
    logging.captureWarnings(True)


class _JsonFormatter(logging.Formatter):
    def __init__(self, cloud_project: str | None) -> None:
        super().__init__()
        self._cloud_project = cloud_project

    def format(self, record: logging.LogRecord) -> str:
        entry = {"severity": record.levelname, "message": _message(record), "logger": record.name}
        entry |= _context.get()
        if self._cloud_project and (trace := entry.pop("trace", None)):
            entry["logging.googleapis.com/trace"] = f"projects/{self._cloud_project}/traces/{trace}"
        if record.exc_info and record.exc_info[1]:
            entry["stack_trace"] = _stack_trace(record.exc_info[1])
        return json.dumps(entry)


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] != "picoline":
        # Libraries quote URLs, headers and bodies, so only the place is told.
        return f"A library logged at {record.pathname}:{record.lineno}."
    if not (record.args and isinstance(record.args, tuple)):
        return _describe(record.msg) if isinstance(record.msg, BaseException) else record.getMessage()
    return str(record.msg) % tuple(_describe(a) if isinstance(a, BaseException) else a for a in record.args)


def _describe(error: BaseException) -> str:
    """A complaint about input may quote it, and an unexpected exception may quote anything."""
    safe = isinstance(error, PicolineError) and not isinstance(error, InputError)
    return f"{type(error).__name__}: {error}" if safe else type(error).__name__


def _stack_trace(error: BaseException) -> str:
    chain = [error]
    while len(chain) < _MAX_CAUSES and (cause := chain[-1].__cause__ or chain[-1].__context__):
        chain.append(cause)
    lines = []
    for link in reversed(chain):
        lines.append("Traceback (most recent call last):")
        for frame, number in traceback.walk_tb(link.__traceback__):
            lines.append(f'  File "{frame.f_code.co_filename}", line {number}, in {frame.f_code.co_name}')
        lines.append(_describe(link))
    return "\n".join(lines)
