import io
import random
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from picoline.core.errors import InputError
from picoline.core.files.decoding import decode_text

TEXT = "Inclusion criteria\n1. Age ≥ 18 years\n2. Sjögren’s syndrome\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("tail", ["", "\x1a"])
def test_every_way_of_saving_unicode_gives_the_same_text(encoding, line_end, tail):
    assert decode_text((TEXT.replace("\n", line_end) + tail).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Platelets > 100,000/mm³"),
        ("cp1252", "BMI 27–40 kg/m² and 1.5 × ULN"),
        ("cp1252", "• Crohn’s disease, “active”, 38 °C, 50 µg"),
        ("cp1252", "Treatment-naïve"),
        ("cp1252", "Patient âgé, très fatigué, à jeun"),
        ("cp1252", "Größe über 150 cm"),
        ("cp1250", "Věk nad 18 let, léčba při zařazení"),
        ("cp1250", "Pełnoletni, ciąża wykluczona"),
        ("mac_roman", "Age ≥ 18 years"),
        ("mac_roman", "Age≥18 years"),
        ("mac_roman", "ECOG ≤ 2"),
        ("mac_roman", "Lesion of diam≤3 cm"),
        ("mac_roman", "• Crohn’s or Sjögren’s disease, 18–65 years"),
        ("mac_roman", "Aged 18–65"),
        ("cp1251", "Критерии включения: возраст старше восемнадцати лет и подписанное согласие пациента"),
    ],
)
def test_older_encodings_keep_their_signs_and_letters(encoding, text):
    assert decode_text(text.encode(encoding)) == text


def test_a_windows_line_in_a_utf8_file_spoils_neither():
    assert decode_text("Age ≥ 18\n".encode() + "30 kg/m²".encode("cp1252")) == "Age ≥ 18\n30 kg/m²"


def test_decomposed_letters_are_composed():
    assert decode_text(unicodedata.normalize("NFD", TEXT).encode()) == TEXT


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
        text = decode_text(content)
    except InputError as error:
        assert str(error)
    else:
        assert text.encode().strip() and not {"\r", "\x00"} & set(text)
