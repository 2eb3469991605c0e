"""Bytes to text, for files as people really save them."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from picoline.core.errors import InputError
from picoline.core.messages import _

_SAVE_AS = _("Save it as PDF or as plain text, and use that file.")
_PICTURE = _(
    "This is a picture, not text. {reason}",
    reason=_("Convert it to PDF to have it read as a scan, or paste its text."),
)
_NOT_TEXT = (
    (
        re.compile(rb"\xd0\xcf\x11\xe0"),
        _("This is a Word or other Office file, not text. {reason}", reason=_SAVE_AS),
    ),
    (
        re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
        _("This is an RTF document, not plain text. {reason}", reason=_SAVE_AS),
    ),
    (re.compile(rb"%PDF-"), _("This is a PDF, not text.")),
    (
        re.compile(rb"\x1f\x8b\x08"),
        _("This is a gzip archive, not text. {reason}", reason=_("Unpack it and use the file inside.")),
    ),
    (
        re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyphei", re.S),
        _PICTURE,
    ),
)
_ZIPPED = (
    (b"word/document.xml", _("This is a Word document, not text. {reason}", reason=_SAVE_AS)),
    (
        b"xl/workbook.",
        _("This is an Excel workbook, not text. {reason}", reason=_("Copy its cells into a text file.")),
    ),
    (b"opendocument", _("This is an OpenDocument file, not text. {reason}", reason=_SAVE_AS)),
    (b"", _("This is a zip archive, not text. {reason}", reason=_("Unpack it and use the files inside."))),
)
_BINARY = _("This is a binary file, not text. {reason}", reason=_SAVE_AS)
_UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
_CODE_PAGES = {"cp1252": _("Western European"), "cp1250": _("Central European"), "cp1255": _("Hebrew")}
IN_ENGLISH = ("cp1252",)
"""For text that must be English, where "ł" is a misread "³"."""


@dataclass(frozen=True)
class Decoded:
    text: str
    code_page: str | None = None
    """The one that was assumed, if the file is not Unicode. One byte is "³" in cp1252 and "ł" in cp1250."""

    @property
    def warnings(self) -> list[str]:
        if self.code_page is None:
            return []
        return [
            _(
                "The file is not Unicode, so it was read as {code_page} ({phrase}). If a letter "
                "or a sign looks wrong, save the file as UTF-8 and use that.",
                code_page=self.code_page,
                phrase=_CODE_PAGES[self.code_page],
            )
        ]


def decode_text(content: bytes, code_pages: Iterable[str] = _CODE_PAGES) -> Decoded:
    """The text in a file, in NFC with LF line ends. Raises InputError when it holds none."""
    pieces = list(decode_blocks([content], code_pages))
    text = "".join(piece.text for piece in pieces).rstrip("\x1a\x00").replace("\ufeff", "")
    if "\x00" in text:
        raise InputError(_BINARY)
    if not text.strip():
        raise InputError(_("The file is empty."))
    return Decoded(unicodedata.normalize("NFC", with_lf(text)), pieces[0].code_page)


def decode_blocks(blocks: Iterable[bytes], code_pages: Iterable[str] = _CODE_PAGES) -> Iterator[Decoded]:
    """A file of any size, in blocks of whole lines. The first that is not ASCII settles the encoding."""
    encoding, decoder = "ascii", codecs.getincrementaldecoder("ascii")()
    try:
        for number, block in enumerate(blocks):
            if number == 0:
                _refuse_other_formats(block)
            if encoding == "ascii":
                encoding = _encoding_of(block, code_pages)
                errors = "replace" if encoding in _CODE_PAGES else "strict"
                decoder = codecs.getincrementaldecoder(encoding)(errors)
            yield Decoded(decoder.decode(block), encoding if encoding in _CODE_PAGES else None)
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise InputError(
            _(
                "The file begins as {encoding}, but is damaged, cut off or goes on in another encoding.",
                encoding=encoding.upper(),
            )
        ) from error


def with_lf(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(content: bytes, code_pages: Iterable[str]) -> str:
    import chardet  # Not at the top: reading a PDF should not wait for it.

    # Lines of plain ASCII read alike in every code page, and would fill the 16 KB that chardet weighs.
    lines = (line for line in content.splitlines(keepends=True) if not line.isascii() or 0 in line)
    encoding = chardet.detect(
        b"".join(lines),
        max_bytes=len(content) + 1,
        include_encodings=(*_UNICODE, *code_pages),
        empty_input_encoding="ascii",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(_BINARY)
    return encoding


def _refuse_other_formats(content: bytes) -> None:
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        raise InputError(next(message for member, message in _ZIPPED if member in content))
    for signature, message in _NOT_TEXT:
        if signature.match(content):
            raise InputError(message)
