import json

import pytest


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "trial.txt"
    path.write_text("Inclusion Criteria:\n1. Age 18 years or older\n\nExclusion Criteria:\n1. eGFR < 30\n")
    return path


def test_the_criterion_that_rules_out_is_shown_and_no_fact_is_kept(cli, source, home):
    result = cli("eligible", source, "--age", 72, "--lab", "eGFR=28.31417 mL/min/1.73m2")
    assert "trial.txt: ineligible" in result.stdout
    assert "[exclusion met, RULES OUT] eGFR < 30" in result.stdout
    assert "not a clinical decision" in result.stdout
    assert not any(b"28.31417" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_json_says_eligible_only_when_all_is_decided(cli, source):
    def outcome(*facts):
        return json.loads(cli("eligible", source, "--json", *facts).stdout)["trials"][0]["outcome"]

    assert outcome("--age", 72) == "unknown"
    assert outcome("--age", 72, "--lab", "eGFR=30") == "eligible"


@pytest.mark.parametrize("facts", [[], ["--age", "nan"], ["--age", "-1"], ["--lab", "eGFR"]])
def test_bad_facts_are_bad_input(cli, source, facts):
    assert cli("eligible", source, *facts).exit_code == 2


def test_what_rules_out_comes_first_and_else_what_to_find_out(cli, source):
    ruled_out = cli("eligible", source, "--age", 72, "--lab", "eGFR=20").stdout
    assert ruled_out.index("RULES OUT") < ruled_out.index("Age 18 years or older")
    unknown = cli("eligible", source, "--age", 72).stdout
    assert unknown.index("Find out next:\n  eGFR (1 criterion)") < unknown.index("[exclusion unknown]")


def test_a_file_of_patients_is_counted(cli, source, tmp_path):
    (tmp_path / "p.csv").write_text("id,age,eGFR\n1,50,45\n2,50,20\n3,12,20\n4,50,soon\n")
    (trial,) = json.loads(cli("eligible", source, "--patients", "p.csv", "--json").stdout)["trials"]
    assert (trial["trial"], trial["eligible"], trial["ineligible"], trial["unknown"]) == (
        "trial.txt",
        1,
        2,
        1,
    )
    assert [(c["quote"], c["rules_out"], c["only_reason"]) for c in trial["criteria"]] == [
        ("Age 18 years or older", 1, 0),
        ("eGFR < 30", 2, 1),
    ]
    shown = cli("eligible", source, "--patients", "p.csv").stdout
    bars = [line.count("█") for line in shown.splitlines() if "█" in line]
    assert [round(4 * bar / bars[0]) for bar in bars] == [4, 3, 2]
    assert ("Column C (eGFR): row 5" in shown, "soon" in shown) == (True, False)


@pytest.mark.parametrize(("more", "cause"), [([], "Cannot read gone.csv"), (["--age", 5], "not both")])
def test_a_bad_file_of_patients_is_refused_before_any_source_is_read(cli, source, home, more, cause):
    result = cli("eligible", source, "--patients", "gone.csv", *more)
    assert (result.exit_code, cause in result.stderr, home.exists()) == (2, True, False)
