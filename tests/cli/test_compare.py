import json
from pathlib import Path

import pytest

from tests.doubles.documents import protocol_pdf, registry_record

SOURCES = ("a.pdf", "b.json")


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "a.pdf").write_bytes(protocol_pdf())
    (tmp_path / "b.json").write_text(json.dumps(registry_record()))


def test_bad_sources_are_named_and_the_rest_compared(cli):
    Path("empty").mkdir()
    result = cli("compare", "a.pdf", "gone.pdf", "empty", "b.json", "--about", "ASTHMA", "--json")
    comparison = json.loads(result.stdout)
    assert (result.exit_code, comparison["trials"]) == (2, ["a.pdf", "NCT00000001"])
    assert "gone.pdf: No such file." in result.stderr
    assert "gone.pdf is left out: No such file." in comparison["warnings"]
    assert any(warning.startswith("empty is left out") for warning in comparison["warnings"])
    rows = {row["topic"]: row["cells"] for row in comparison["rows"]}
    assert [(c["verdict"], c["quote"]) for c in rows["ASTHMA"]] == [
        ("not_stated", None),
        ("excluded", "Asthma"),
    ]


def test_without_sources_the_projects_protocols_are_compared(cli):
    empty = cli("compare")
    assert (empty.exit_code, "no extracted protocol" in empty.stderr) == (2, True)
    for source in SOURCES:
        cli("extract", source)
    result = cli("compare")
    assert result.exit_code == 0
    assert "NCT00000001 · registry only" in result.stdout
    assert "“Pregnant or breastfeeding” p.1" in result.stdout


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("r.HTML", b"<!doctype"),
        ("r.xlsx", b"PK"),
        ("r.csv", b"\xef\xbb\xbf"),
        ("r.json", b"{"),
        ("r.txt", b"NCT"),
    ],
)
def test_the_files_ending_picks_the_format(cli, name, start):
    result = cli("compare", "b.json", "-o", name)
    assert (result.exit_code, result.stdout) == (0, "")
    assert Path(name).read_bytes().lstrip().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--about", " "], "needs a word"),
        (["--about", "x" * 201], "200 characters"),
        (["--about", "gout"] * 31, "30 topics"),
        (["-o", "r.docx"], "Cannot tell a format"),
        (["-o", "b.json"], "among the sources"),
        ([".", "-o", "a.txt"], "among the sources"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, home, arguments, cause):
    result = cli("compare", *SOURCES, *arguments)
    assert (result.exit_code, cause in result.stderr, home.exists()) == (2, True, False)
