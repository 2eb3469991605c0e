import json

import pytest

from picoline.cli.diff import render_diff
from picoline.criteria.review.requests import Edit
from picoline.studied.amendments.changes import Comparison
from picoline.wiring import App
from tests.doubles.amending import extracted

OLD = "Inclusion Criteria:\n1. Age ≥ 18 years\n2. Platelets ≥ 100\n\nExclusion Criteria:\n1. Pregnancy\n"
NEW = OLD.replace("100", "75") + "2. Asthma\n"


@pytest.fixture(autouse=True)
def versions(tmp_path):
    (tmp_path / "old.txt").write_text(OLD, encoding="utf-8")
    (tmp_path / "new.txt").write_text(NEW, encoding="utf-8")


def test_json_holds_both_records_and_null_for_an_absent_one(cli):
    changed, added = json.loads(cli("diff", "old.txt", "-", "--json", stdin=NEW).stdout)["changes"]
    assert (changed["old"]["text"], changed["new"]["text"]) == ("Platelets ≥ 100", "Platelets ≥ 75")
    assert (added["kind"], added["old"], added["new"]["text"]) == ("added", None, "Asthma")


def test_changed_words_show_with_and_without_colour(cli):
    output = cli("diff", "old.txt", "new.txt").stdout
    assert "was  Platelets ≥ ⟦100⟧\n  now  Platelets ≥ ⟦75⟧\n     ↳ Platelets ≥ 100 → ≥ 75" in output
    assert "1 changed, 1 added; 2 unchanged." in output
    old, new = extracted(OLD), extracted(NEW)
    assert "\x1b[1;32m⟦75⟧\x1b[0m" in render_diff(Comparison(old, new).diff(), old, new, 80)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (("old.txt", "gone.txt"), "gone.txt: No such file"),
        ((".", "new.txt"), "folder"),
        (("-", "-"), "Only one"),
    ],
)
def test_bad_input_names_its_cause(cli, names, cause):
    result = cli("diff", *names, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("extracted_again", [False, True])
def test_a_reviewers_edit_is_no_change_and_carries_over(cli, extracted_again):
    batch_id = json.loads(cli("extract", "old.txt", "--json").stdout)["batch_id"]
    app = App()
    app.reviews.edit(app.projects.named("default").id, batch_id, "c1", "ada", Edit(revision=0, text="Adult"))
    if extracted_again:
        cli("extract", "old.txt", "--again")
    output = cli("diff", "old.txt", "new.txt", "--carry-reviews").stdout
    assert "2 unchanged" in output
    assert "1 carried over, 0 already decided, 3 pending" in output
    assert json.loads(cli("extract", "new.txt", "--json").stdout)["criteria"][0]["text"] == "Adult"
