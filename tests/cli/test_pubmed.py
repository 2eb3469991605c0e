import json

import pytest

from tests.doubles.small_pubmed import STRATEGY, paper, small_pubmed


@pytest.fixture(autouse=True)
def pubmed(monkeypatch):
    with small_pubmed(monkeypatch) as server:
        yield server


def test_a_search_is_run_rerun_listed_and_logged(cli, pubmed):
    cli("query", "--convert", "-", "--save", stdin=STRATEGY)
    assert "2 added, 0 already there" in cli("pubmed", "run").stdout
    pubmed.articles["9"] = paper(9, "New gout colchicine \x9b trial", retracted=True)
    shown = cli("pubmed", "rerun").stdout
    assert "1 new, 0 gone, 1 newly retracted" in shown
    assert "[RETRACTED] New gout colchicine \ufffd trial" in shown
    assert json.loads(cli("pubmed", "status", "--json").stdout)["pmids"]["new"] == ["9"]
    assert cli("pubmed", "list").stdout.count("complete") == 2
    assert len(json.loads(cli("pubmed", "list", "--json").stdout)["searches"]) == 2
    assert "#5 #4 NOT #3" in cli("pubmed", "log").stdout
    assert "no search yet" in cli("pubmed", "list", "--project", "other").stdout


def test_an_outage_says_how_to_go_on(cli, pubmed, caplog):
    pubmed.fail(only="efetch")
    failed = cli("pubmed", "run", "--query", "gout[tiab]", "--json")
    assert (failed.exit_code, failed.stdout, "picoline pubmed retry" in failed.stderr) == (1, "", True)
    assert "Traceback" not in caplog.text
    pubmed.recover()
    assert json.loads(cli("pubmed", "retry", "--json").stdout)["tally"]["added"] == 3


def test_the_checks_read_a_file_as_word_saves_it(cli, tmp_path):
    (tmp_path / "s.txt").write_text(STRATEGY.replace("\n", "\r\n"), encoding="utf-16")
    assert "#5  2    #4 NOT #3" in cli("pubmed", "counts", "--file", "s.txt").stdout
    shown = cli("pubmed", "known", "PMID:", "1,4", "--file", "s.txt").stdout
    assert "1 found, 1 lost" in shown and "removed by NOT with line 3: mice[tiab]" in shown
    assert "2 unknown to the library" in cli("pubmed", "known", 1, 4, "--file", "s.txt", "--library").stdout


def test_related_articles_are_shown_and_saved(cli, pubmed):
    pubmed.links = {("1", "similar"): ["2"]}
    shown = cli("pubmed", "related", 1, "--save").stdout
    assert "Colchicine in podagra" in shown and "1 added" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "no search strategy yet"),
        (["run", "--query", " "], "Error"),
        (["counts", "--file", "absent.txt"], "Cannot read absent.txt"),
        (["counts", "--file", "-", "--query", "gout"], "not both"),
        (["status", "../x"], "Search not found"),
        (["rerun"], "no finished search"),
    ],
)
def test_bad_input_is_named(cli, pubmed, arguments, message):
    result = cli("pubmed", *arguments, stdin="gout")
    assert (result.exit_code, message in result.stderr, pubmed.calls) == (2, True, [])
