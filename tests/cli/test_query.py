import json

import pytest
from click.testing import CliRunner

from picoline.cli.main import picoline
from picoline.core.projects import Entry
from picoline.wiring import App
from tests.doubles.search_terms import FewHeadings


@pytest.fixture(autouse=True)
def few_headings(monkeypatch):
    monkeypatch.setattr(App, "vocabulary", FewHeadings())


def run(*arguments, **options):
    return CliRunner().invoke(picoline, ["query", *arguments], **options)


def test_fields_give_a_query_its_lines_and_warnings():
    reply = json.loads(
        run("--field", "P=adults with gout", "--field", "I=colchicine", "--rct", "--json").stdout
    )
    assert list(reply) == ["query", "lines", "warnings", "suggestions"]
    assert [line["query"] for line in reply["lines"]][2::2] == ["#1 AND #2", "#3 AND #4"]
    assert "placebo[tiab]" in reply["query"]


def test_a_suggestion_is_printed_and_taken_by_its_number():
    fields = ("--field", "P=psoriasis", "--field", "I=colchicine", "--field", "C=metformin")
    offered = run(*fields)
    assert "1. Add “metformin” to line 2." in offered.stderr
    assert "metformin" not in offered.stdout
    taken = json.loads(run(*fields, "--accept", "1", "--json").stdout)
    assert "metformin" in taken["lines"][1]["query"]
    assert taken["suggestions"][0]["status"] == "taken"


@pytest.mark.parametrize("syntax", ["pubmed", "ovid"])
def test_the_printed_lines_convert_back_to_the_same_query(syntax):
    fields = ("--field", "P=macular edema", "--field", "I=statins")
    again = run("--convert", "-", "--json", input=run(*fields, "--syntax", syntax).stdout)
    assert json.loads(again.stdout)["query"] == json.loads(run(*fields, "--json").stdout)["query"]


def test_with_no_question_it_uses_the_saved_strategy_or_else_the_fields():
    app = App()
    app.projects.update(app.projects.named("default"), edits={"P": Entry(text="gout")})
    assert "Gout" in run().stdout
    run("--field", "P=asthma", "--save")
    refused = run("--save")
    assert (refused.exit_code, "give revision 1" in refused.stderr) == (2, True)
    assert "Asthma" in run().stdout
    run("--save", "--revision", "1")
    assert "Gout" in run().stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "no fields yet"),
        (("--field", "gout"), "KEY=TEXT"),
        (("gout", "--field", "P=gout"), "only one"),
        (("--convert", "missing.txt"), "Cannot read"),
        (("gout", "--accept", "7"), "no suggestion 7"),
        (("gout", "--accept", "x"), "numbers of suggestions"),
        (("gout", "--known", "x"), "not a PMID"),
        (("gout", "--framework", "PICKLE"), "no framework"),
    ],
)
def test_bad_input_is_refused_with_the_reason(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
