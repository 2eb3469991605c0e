"""The one door to PyMuPDF, which is slow to import, not thread-safe and prints on stdout.

A PDF is opened only if it can be trusted to be read whole.
"""

import logging
import os
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from picoline.core.errors import InputError, TooLargeError
from picoline.core.messages import _

_DAMAGED = _("The PDF is damaged")
_LOCK = threading.RLock()

MOST_PAGES = 3000
MOST_BYTES = 200 * 1024 * 1024

_MOST_CONTENT = 32 * 1024 * 1024
_OBJECT = re.compile(rb"\d\s\d{1,5}\sobj\b")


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


def open_checked(content: bytes) -> Any:
    content = _from_header(content)
    with locked(_("The PDF is damaged and cannot be opened")) as pymupdf:
        document = pymupdf.open(stream=content, filetype="pdf")
        try:
            _check(document)
        except BaseException:
            document.close()
            raise
        return document


def _from_header(content: bytes) -> bytes:
    if not content or content.isspace():
        raise InputError(_("The file is empty."))
    if len(content) > MOST_BYTES:
        raise TooLargeError(_("The file is larger than the limit of {most} MB.", most=MOST_BYTES >> 20))
    start = content.find(b"%PDF-", 0, 65536)
    if start < 0:
        raise InputError(_("The file is not a PDF."))
    # The library would rebuild a cut-off file from what is left, or fall back on an earlier revision.
    end = max(content.rfind(b"startxref"), content.rfind(b"%%EOF"))
    if end < 0 or _OBJECT.search(content, end):
        raise InputError(_("The PDF is truncated: its end is missing. Download or copy it again."))
    return content[start:]


def _check(document: Any) -> None:
    if document.needs_pass:
        raise InputError(_("The PDF is encrypted and needs a password. Save a copy without one."))
    if document.page_count > MOST_PAGES:
        raise TooLargeError(
            _(
                "The PDF has {count:,} pages; the limit is {most:,}.",
                count=document.page_count,
                most=MOST_PAGES,
            )
        )
    if document.page_count == 0:
        raise InputError(_("The PDF is damaged or empty: it has no pages."))
    if document.is_repaired:
        for index in range(document.page_count):
            if not _is_whole(document, index):
                raise InputError(
                    _("The PDF is damaged: the content of page {number} is missing.", number=index + 1)
                )


def check_content(page: Any, number: int) -> None:
    """The library shows as much of a broken page as it can unpack, and says nothing."""
    document = page.parent
    for xref in page.get_contents():
        if not _is_stream(document, xref) or not _unpacks(document, xref):
            raise InputError(_("The PDF is damaged: part of page {number} is missing.", number=number))


def _is_stream(document: Any, xref: int) -> bool:
    return bool(0 < xref < document.xref_length() and document.xref_is_stream(xref))


def _unpacks(document: Any, xref: int) -> bool:
    if document.xref_get_key(xref, "Filter")[1].strip("[] ") != "/FlateDecode":
        return True
    packed = document.xref_stream_raw(xref) or b""
    try:
        # Unlike zlib.decompress, this allows a missing checksum, which some writers leave off.
        zlib.decompressobj().decompress(packed, _MOST_CONTENT)
    except zlib.error:
        return not packed.strip()
    return True


def _is_whole(document: Any, index: int) -> bool:
    page = document[index]
    if not 0 < page.xref < document.xref_length() or not document.xref_get_keys(page.xref):
        return False
    return all(_is_stream(document, xref) for xref in page.get_contents())
