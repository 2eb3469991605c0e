import io
import random
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from picoline.core.errors import InputError
from picoline.core.files.decoding import IN_ENGLISH, Decoded, decode_text

TEXT = "Inclusion criteria\n1. Age ≥ 18 years\n2. Sjögren’s syndrome\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("tail", ["", "\x1a"])
def test_every_way_of_saving_unicode_gives_the_same_text(encoding, line_end, tail):
    assert decode_text((TEXT.replace("\n", line_end) + tail).encode(encoding)) == Decoded(TEXT)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "• Crohn’s disease, “active”, 38 °C, 50 µg"),
        ("cp1252", "Treatment-naïve"),
        ("cp1252", "Patient âgé, très fatigué, à jeun"),
        ("cp1252", "Größe über 150 cm"),
        ("cp1250", "Věk nad 18 let, léčba při zařazení"),
        ("cp1250", "Pełnoletni, ciąża wykluczona"),
        ("cp1255", "טיפול בסוכרת אצל מבוגרים"),
    ],
)
@pytest.mark.parametrize("plain_lines", [0, 30_000])
def test_a_code_page_keeps_its_letters_and_is_named(encoding, text, plain_lines):
    text = "Signed consent\n" * plain_lines + text
    decoded = decode_text(text.encode(encoding))
    assert decoded == Decoded(text, encoding)
    assert f"read as {encoding}" in decoded.warnings[0]


@pytest.mark.parametrize(
    "text", ["Age > 18", "\x1b[31mAge\x1b[0m", "Signed consent\n" * 100_000 + "naïve"], ids=len
)
def test_utf8_needs_no_warning_however_late_its_first_accent(text):
    decoded = decode_text(text.encode())
    assert (decoded.text, decoded.warnings) == (text, [])


def test_decomposed_letters_are_composed():
    assert decode_text(unicodedata.normalize("NFD", TEXT).encode()).text == TEXT


def zipped(member):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, "content")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\x1a", "empty"),
        (zipped("word/document.xml"), "Word document.*Save it as PDF"),
        (zipped("protocol.pdf"), "zip archive.*Unpack"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Word"),
        (rb"{\rtf1\ansi Age}", "RTF"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"\xff\xd8\xff\xe0", "picture"),
        (random.Random(1).randbytes(2000), "binary"),
        (TEXT.encode("utf-16")[:-1], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        decode_text(content)


@given(st.binary(max_size=60))
def test_any_bytes_give_clean_text_or_an_input_error(content):
    try:
        text = decode_text(content).text
    except InputError as error:
        assert str(error)
    else:
        assert text.encode().strip() and not {"\r", "\x00"} & set(text)


def test_english_text_keeps_its_powers():
    text = "Platelets < 100 x 10³/µL\nBMI > 30 kg/m²\n"
    assert decode_text(text.encode("cp1252"), IN_ENGLISH).text == text
