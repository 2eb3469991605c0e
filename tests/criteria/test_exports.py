import csv
import io

import openpyxl
import pytest

from picoline.criteria.exports import highlights, to_csv, to_xlsx
from picoline.criteria.phrases import limit_phrase
from picoline.criteria.records import NumericThreshold
from tests.doubles.batches import small_batch


def test_csv_has_a_row_for_each_criterion_of_each_batch():
    content = to_csv([small_batch(), small_batch(source="other.pdf")])
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["source"] for row in rows] == ["gout.pdf"] * 4 + ["other.pdf"] * 4
    assert [row["item"] for row in rows[:4]] == [
        "Inclusion 1",
        "Inclusion 1 › a",
        "Inclusion 1 › •1",
        "Exclusion 2",
    ]
    assert (rows[1]["thresholds"], rows[1]["windows"]) == ("urate ≥ 6.8 mg/dL", "within 2 weeks (screening)")
    assert (rows[3]["text"], rows[3]["flags"]) == ("'-2 SD or less", "numbering_gap: no 1")
    assert (rows[0]["logic"], rows[0]["batch_warnings"]) == ("any", "1")


def test_xlsx_adds_the_limits_as_numbers_and_the_warnings():
    workbook = openpyxl.load_workbook(io.BytesIO(to_xlsx([small_batch()])))
    assert workbook["Criteria"].max_row == 5
    assert list(workbook["Limits"].values)[1][:5] == ("gout.pdf", "Inclusion 1 › a", "urate", ">=", 6.8)
    assert ("gout.pdf", "warning", "Exclusion 1 is missing.") in workbook["Summary"].values


def test_a_criterion_is_highlighted_on_each_of_its_pages():
    found = highlights(small_batch())
    assert [(mark.page, mark.rectangles) for mark in found] == [(7, ((1, 7, 3, 20),)), (8, ((1, 8, 3, 20),))]
    assert found[0].title == "Inclusion 1 › a"
    assert "Limit: urate ≥ 6.8 mg/dL" in found[0].note


@pytest.mark.parametrize(
    ("fields", "phrase"),
    [
        ({"comparator": "<", "value": 1234567.0}, "< 1234567"),
        ({"comparator": "<=", "value": 0.00001}, "≤ 0.00001"),
        ({"comparator": "range", "value": 18, "upper_value": 80, "unit": "years"}, "18 to 80 years"),
        ({"comparator": "range", "value": 25, "upper_value": 60, "upper_inclusive": False}, "≥ 25 and < 60"),
    ],
)
def test_limits_keep_every_digit_and_open_end(fields, phrase):
    assert limit_phrase(NumericThreshold(quote="", **fields)) == phrase
