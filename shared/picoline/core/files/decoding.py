"""Bytes to text, for files as people really save them."""

import codecs
import re
import unicodedata

from picoline.core.errors import InputError

_SAVE_AS = "Save it as PDF or as plain text, and use that file."
_PICTURE = "This is a picture, not text. Convert it to PDF to have it read as a scan, or paste its text."
_NOT_TEXT = (
    (re.compile(rb"\xd0\xcf\x11\xe0"), f"This is a Word or other Office file, not text. {_SAVE_AS}"),
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"), f"This is an RTF document, not plain text. {_SAVE_AS}"),
    (re.compile(rb"%PDF-"), "This is a PDF, not text."),
    (re.compile(rb"\x1f\x8b\x08"), "This is a gzip archive, not text. Unpack it and use the file inside."),
    (
        re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyphei", re.S),
        _PICTURE,
    ),
)
_ZIPPED = (
    (b"word/document.xml", f"This is a Word document, not text. {_SAVE_AS}"),
    (b"xl/workbook.", "This is an Excel workbook, not text. Copy its cells into a text file."),
    (b"opendocument", f"This is an OpenDocument file, not text. {_SAVE_AS}"),
    (b"", "This is a zip archive, not text. Unpack it and use the files inside."),
)
# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODE_PAGES = ("cp1252", "cp1250", "mac_roman")
_ALPHABETS = (
    "àâæçéèêëîïôœùûü",
    "äöüßé",
    "áéíñóúü",
    "áàâãçéêíóôõú",
    "àèéìòù",
    "åäöé",
    "åæøé",
    "áčďéěíňóřšťúůýž",
    "áäčďéíĺľňóôŕšťúýž",
    "ąćęłńóśźż",
    "áéíóöőúüű",
    "čćđšž",
    "ăâîşţ",
)
# Where a sign makes sense. One byte is "≥" on a Mac, "³" on Windows and "ł" in Polish.
_SENSIBLE_SIGN = re.compile(
    r"(?<=[mM])[²³](?!\s?\d)|(?<=10)[²³¹](?!\d)|(?<=\d)[°ºª]|°(?=[CF])|µ(?=[a-zA-Z])|(?<=\w)[®™]|(?<=\w)’"
    r"|[≥≤±×§](?=[ \xa0]?[\d.])|(?<=\d)×|(?<!\w)[•·“„‘«©¿¡]|[”“’»…](?!\w)|[–—\xa0]"
)
_ODD_CASE = re.compile(r"(?<=[a-z])[^\W\x00-\x7f]|(?<![^\W\d])[^\W\x00-\x7fàèéáó](?![^\W\d])")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b]")
_SAMPLE = 65_536


def decode_text(content: bytes) -> str:
    """The text in a file, in NFC with LF line ends. Raises InputError when it holds none."""
    _refuse_other_formats(content)
    text = _decode(content).rstrip("\x1a\x00").replace("\ufeff", "")
    sample = text[:_SAMPLE]
    if "\x00" in text or len(_CONTROL.findall(sample)) > 1 + len(sample) // 50:
        raise InputError(f"This is a binary file, not text. {_SAVE_AS}")
    if not text.strip():
        raise InputError("The file is empty.")
    return unicodedata.normalize(
        "NFC", text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    )


def _refuse_other_formats(content: bytes) -> None:
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        raise InputError(next(message for member, message in _ZIPPED if member in content))
    for signature, message in _NOT_TEXT:
        if signature.match(content):
            raise InputError(message)


def _decode(content: bytes) -> str:
    if wide := _wide_encoding(content):
        try:
            return (content.removesuffix(b"\x1a") if len(content) % 2 else content).decode(wide)
        except UnicodeDecodeError as error:
            raise InputError(
                f"The file is binary, or is {wide.upper()} text that is damaged at byte {error.start}."
            ) from error
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return _decode_legacy(content)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:_SAMPLE]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 5 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_legacy(content: bytes) -> str:
    mixed = content.decode("utf-8", "surrogateescape")
    # A run of three bytes is hardly ever valid UTF-8 by chance: this is UTF-8 with older text pasted in.
    wide = len(re.findall("[\u2010-\u22ff\ufeff]", mixed))
    stray = len(_ESCAPED_BYTE.findall(mixed))
    if wide and wide * 10 >= stray:
        return _ESCAPED_BYTE.sub(
            lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), mixed
        )
    sample = content[:_SAMPLE]
    if sum(len(run) for run in re.findall(rb"[\x80-\xff]{4,}", sample)) > len(sample) / 4:
        return _decode_other_script(content)
    # A statistical detector needs more than the one or two signs that a list of criteria has.
    start = max(len(content) - len(content.lstrip(bytes(range(128)))) - 10, 0)
    telling = content[start : start + _SAMPLE]
    page = max(_CODE_PAGES, key=lambda page: _plausibility(telling.decode(page, "replace")))
    return content.decode(page, "replace")


def _decode_other_script(content: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    if best is None:
        raise InputError("This is a binary file, or text in an unknown encoding. Save it as UTF-8 text.")
    return str(best)


def _plausibility(text: str) -> int:
    """Counts signs in sensible places, and letters that one language explains."""
    signs_removed, signs = _SENSIBLE_SIGN.subn(" ", text)
    in_words = _ODD_CASE.sub(_keep_small_letter_in_word, signs_removed).lower()
    counts = {letter: in_words.count(letter) for letter in set("".join(_ALPHABETS))}
    letters = max(sum(counts[letter] for letter in alphabet) for alphabet in _ALPHABETS)
    return signs + letters - text.count("\ufffd")


def _keep_small_letter_in_word(match: re.Match[str]) -> str:
    before, after = (
        match.string[match.start() - 1 : match.start()],
        match.string[match.end() : match.end() + 1],
    )
    return match[0] if before.isalpha() and match[0].islower() and not after.isdigit() else " "
