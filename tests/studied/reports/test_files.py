import csv
import io
import re
from html.parser import HTMLParser

import click
import openpyxl
import pytest

from picoline.cli.comparison_table import render_comparison
from picoline.studied.reports import export
from tests.doubles.comparisons import SILENT, comparison_of, limited

FORMULA = "=SUM(1,2) or more"


@pytest.fixture
def comparison():
    age = limited("Age ≥ 18", "age ≥ 18 years", page=7, low=18) | {"also": [{"quote": "Adults", "page": 9}]}
    rows = {"Age": [age, SILENT], "@risk": [SILENT, {"verdict": "excluded", "quote": FORMULA}]}
    return comparison_of(rows, ["late.pdf is left out"])


def tags_and_text(page):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page.decode())
    return tags, "".join(texts)


def test_csv_has_a_row_for_each_cell_and_no_formula(comparison):
    _, first, _, _, last = csv.reader(io.StringIO(export(comparison, "csv").decode("utf-8-sig")))
    assert first[2:8] == ["protocol", "restricted", "age ≥ 18 years", "Age ≥ 18", "7", "Adults (p. 9)"]
    assert last[:6] == ["'@risk", "NCT00000002", "registry only", "excluded", "", f"'{FORMULA}"]


def test_the_workbook_has_the_table_every_quote_with_its_page_and_the_warnings(comparison):
    book = openpyxl.load_workbook(io.BytesIO(export(comparison, "xlsx")))
    assert list(book["Comparison"].values)[1] == ("Age", "restricted: age ≥ 18 years", "not stated")
    quotes = [row[5:8] for row in book["Quotes"].values][1:]
    assert quotes == [("Age ≥ 18", 7, "decides"), ("Adults", 9, "also"), (FORMULA, None, "decides")]
    assert book["Quotes"]["F4"].data_type == "s"
    assert ("warning", "late.pdf is left out") in book["Notes"].values


def test_the_report_says_everything_in_words_and_links_only_within_itself(comparison):
    tags, text = tags_and_text(export(comparison, "html"))
    for said in (
        "“Age ≥ 18” p. 7",
        "Also: “Adults” p. 9",
        "NCT00000002registry only",
        "late.pdf is left out",
    ):
        assert said in text
    links = {attributes[name] for _, attributes in tags for name in ("href", "src") if name in attributes}
    assert len(links) == 2
    assert links <= {f"#{attributes.get('id')}" for _, attributes in tags}
    assert [tag for tag, _ in tags if tag in ("svg", "script", "link")] == ["svg"]


def test_the_report_holds_every_warning():
    warnings = [f"Doubt {number}." for number in range(9)]
    _, text = tags_and_text(export(comparison_of({"Age": [SILENT]}, warnings), "html"))
    assert re.findall(r"Doubt \d\.", text) == warnings


def test_text_stays_text_in_the_report_and_its_plot():
    odd = '</text></svg><script>x</script>"{{ 1 }}'
    comparison = comparison_of({odd: [limited(odd, odd, unit=odd, low=1)]}, [odd])
    comparison.trials[0] = comparison.rows[0].cells[0].trial = odd
    comparison.details[0] = comparison.details[0].model_copy(update={"trial": odd, "title": odd})
    tags, text = tags_and_text(export(comparison, "html"))
    assert [tag for tag, _ in tags if tag in ("svg", "script")] == ["svg"]
    assert f"“{odd}”" in text


@pytest.mark.parametrize("width", [40, 80, 120])
@pytest.mark.parametrize("count", [2, 20])
def test_the_terminal_table_fits_and_loses_no_trial(count, width):
    cells = [
        limited(f"At least {n}\x1b[2J", f"age ≥ {n} years or so", page=n, low=n) for n in range(1, count + 1)
    ]
    shown = click.unstyle(render_comparison(comparison_of({"Age": cells}), width))
    table, quotes = shown.split("\n\nAge\n")
    assert max(map(len, shown.splitlines())) <= width
    assert re.findall(r"≥ (\d+)", table) == [str(n) for n in range(1, count + 1)]
    assert all(f"“At least {n}\ufffd[2J” p.{n}" in quotes for n in range(1, count + 1))


def test_every_output_shows_a_doubt_a_reader_and_the_quotes_of_a_silent_cell():
    doubted = limited(low=18) | {"doubt": "from scan", "read_by": "model"}
    comparison = comparison_of({"Age": [doubted, SILENT | {"also": [{"quote": "Grown-ups"}]}]})
    book = openpyxl.load_workbook(io.BytesIO(export(comparison, "xlsx")))
    assert book["Comparison"]["B2"].value == "restricted\nIn doubt: from scan.\nRead by a model."
    for shown in (
        export(comparison, "csv").decode(),
        str(list(book["Quotes"].values)),
        tags_and_text(export(comparison, "html"))[1],
        render_comparison(comparison, 120),
    ):
        assert all(said in shown for said in ("from scan", "model", "Grown-ups"))
