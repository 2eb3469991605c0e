"""The one door to PyMuPDF, which is slow to import, not thread-safe and prints on stdout."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from picoline.core.errors import InputError
from picoline.core.messages import _

_DAMAGED = _("The PDF is damaged")
_LOCK = threading.RLock()


@cache
def _load() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import pymupdf

    pymupdf.set_messages(pylogging_name=__name__, pylogging_level=logging.DEBUG)
    return pymupdf


@contextmanager
def locked(failure: str = _DAMAGED) -> Iterator[Any]:
    """Yields the pymupdf module under the lock, and reports its failures as bad input."""
    with _LOCK:
        pymupdf = _load()
        try:
            yield pymupdf
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            raise InputError(_("{failure_reason} ({cause}).", failure_reason=failure, cause=error)) from error
        finally:
            pymupdf.TOOLS.reset_mupdf_warnings()  # they pile up in memory otherwise
