"""A file's bytes and text, a block at a time."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

from picoline.core.errors import InputError, TooLargeError
from picoline.core.files.decoding import decode_text

MEGABYTE = 1024 * 1024
MAX_RECORD_LENGTH = 8 * MEGABYTE
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}[A-Za-z]")
_UNSEEN_AT_LINE_START = re.compile(r"\n[\x01-\x08\x0b-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060-\u2069]+")
_BLOCK = MEGABYTE
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Rejoined(io.RawIOBase):
    """Blocks as a stream again."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = iter(blocks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def blocks_of(stream: IO[bytes], max_bytes: int) -> Iterator[bytes]:
    """The content, unpacked if it is gzipped."""
    first = stream.read(_BLOCK)
    blocks: Iterator[bytes] = chain([first] if first else [], iter(lambda: stream.read(_BLOCK), b""))
    total = 0
    for block in _unpacked(blocks) if first.startswith(b"\x1f\x8b") else blocks:
        if (total := total + len(block)) > max_bytes:
            raise TooLargeError(
                f"The file holds more than the limit of {max_bytes // MEGABYTE:,} MB. Split it."
            )
        yield block


def text_of(blocks: Iterator[bytes]) -> Iterator[str]:
    """Pieces of text with LF line ends. Only UTF-8, UTF-16 and UTF-32 may have lines without end."""
    first = next(blocks, b"")
    wide = _wide_encoding(first)
    whole = chain([first], blocks)
    held = ""
    for piece in _decoded_wide(whole, wide) if wide else _decoded_narrow(whole):
        text = held + piece
        # A line end may lie across two pieces.
        held = "\r" * min(len(text) - len(body := text.rstrip("\r")), 2)
        yield _tidied(body)
    yield _tidied(held)


def lines_of(pieces: Iterable[str]) -> Iterator[str]:
    """The last line is empty when the text ends with a line end."""
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        yield from lines
        if len(rest) > MAX_RECORD_LENGTH:
            raise too_long()
    yield rest


def too_long() -> TooLargeError:
    return TooLargeError(f"A record is longer than the limit of {MAX_RECORD_LENGTH // MEGABYTE} MB.")


def _unpacked(blocks: Iterator[bytes]) -> Iterator[bytes]:
    gathered = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BufferedReader(Rejoined(blocks))) as archive:
            while part := archive.read1(_BLOCK):
                gathered += part
                if len(gathered) >= _BLOCK:
                    yield bytes(gathered)
                    gathered.clear()
    except EOFError as error:
        if gathered:
            yield bytes(gathered)
        raise InputError("The gzip file is cut off. Download it again.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError("The gzip file is damaged. Download it again.") from error
    if gathered:
        yield bytes(gathered)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:200:2].count(0), head[1:200:2].count(0)
    if max(even, odd) > len(head[:200]) / 4 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decoded_wide(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        yield from map(decoder.decode, blocks)
    except UnicodeDecodeError as error:
        raise InputError(f"The file is binary, or is damaged {encoding.upper()} text.") from error


def _decoded_narrow(blocks: Iterable[bytes]) -> Iterator[str]:
    rest = b""
    for block in blocks:
        content = rest + block
        end = max(content.rfind(b"\n"), content.rfind(b"\r")) + 1 or len(content)
        try:
            text, used = codecs.utf_8_decode(content[:end], "strict", False)
        except UnicodeDecodeError:
            text, used = _decoded_legacy(content[:end]), end
        rest = content[used:]
        yield text
    try:
        yield codecs.utf_8_decode(rest, "strict", False)[0]
    except UnicodeDecodeError:
        yield _decoded_legacy(rest)


def _decoded_legacy(content: bytes) -> str:
    """Lines that are UTF-8 stay so, since exports from different programs get joined into one file."""
    lines = content.splitlines(keepends=True)
    texts = [_as_utf8(line) for line in lines]
    old = [b"> " + line.rstrip(b"\r\n") for line, text in zip(lines, texts, strict=True) if text is None]
    decoded = iter(decode_text(b"\n".join(old)).split("\n"))
    return "".join(
        next(decoded)[2:] + line[len(line.rstrip(b"\r\n")) :].decode() if text is None else text
        for line, text in zip(lines, texts, strict=True)
    )


def _as_utf8(line: bytes) -> str | None:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return None


def _tidied(text: str) -> str:
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\ufeff", "").replace("\x1a", "").replace("\x00", "")
    return _UNSEEN_AT_LINE_START.sub("\n", "\n" + text)[1:]
