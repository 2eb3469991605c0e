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
