import csv
import io

import openpyxl
import pytest

from picoline.core.files.spreadsheets import MAX_CELL_LENGTH, Column, Sheet, csv_bytes, xlsx_bytes


def sheet(*rows):
    return Sheet("Rows", [Column("text"), Column("number")], rows)


def from_csv(table):
    return list(csv.reader(io.StringIO(csv_bytes(table).decode("utf-8-sig"), newline="")))


def from_xlsx(table):
    return openpyxl.load_workbook(io.BytesIO(xlsx_bytes([table])))["Rows"]


def test_csv_is_marked_as_utf8_and_quoted():
    assert csv_bytes(sheet(['≥ 2, "x"', -1.5])) == '\ufeff"text","number"\r\n"≥ 2, ""x""","-1.5"\r\n'.encode()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2 SD", "@A1", "＝1", "\t1", "\n1", " =1"])
def test_csv_text_cannot_start_a_formula(text):
    assert from_csv(sheet([text, None]))[1] == [f"'{text}", ""]


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "007", "http://localhost/", "<r>a & b</r>", "≥ 10⁹/L"])
def test_xlsx_text_stays_text(text):
    words, number = from_xlsx(sheet([text, 2.5]))[2]
    assert (words.value, words.data_type, words.hyperlink, number.value) == (text, "s", None, 2.5)


def test_xlsx_has_a_frozen_header_and_wrapped_text():
    worksheet = from_xlsx(sheet(["a", 1]))
    assert (worksheet.freeze_panes, worksheet["A2"].alignment.wrap_text) == ("A2", True)


@pytest.mark.parametrize("text", ["ab" * 20_000, "🙂" * 20_000], ids=["letters", "emoji"])
def test_text_too_long_for_a_cell_runs_on_in_another_column(text):
    table = sheet([text, 1], ["short", 2])
    for header, long, short in (from_csv(table), from_xlsx(table).values):
        assert list(header) == ["text", "text (part 2)", "number"]
        assert long[0] + long[1] == text
        assert len(long[0].encode("utf-16-le")) // 2 <= MAX_CELL_LENGTH
        assert (short[0], int(short[2])) == ("short", 2)
