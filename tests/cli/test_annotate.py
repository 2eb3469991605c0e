import json

import pytest

ROW = {"id": 7, "type": "Inclusion", "text": "No more than 2 prior lines of therapy"}


def test_each_row_comes_back_under_its_own_id_even_a_repeated_one(cli):
    rows = [ROW, {**ROW, "text": "Age ≥ 18"}, {**ROW, "id": "x"}]
    result = cli("annotate", "-", stdin="\r\n\r\n".join(map(json.dumps, rows)).encode("utf-8-sig"))
    criteria = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(c["id"], c["numeric_thresholds"][0]["value"]) for c in criteria] == [(7, 2), (7, 18), ("x", 2)]
    assert criteria[1]["meaning"]["logic"]["interval"]["low"] == 18


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "object"),
        (json.dumps({**ROW, "type": "maybe"}), '"type"'),
        (json.dumps({**ROW, "text": " "}), '"text"'),
        (json.dumps({"type": "inclusion", "text": "Adult"}), '"id"'),
    ],
)
def test_a_bad_row_is_named_by_its_line_and_nothing_is_printed(cli, line, cause):
    result = cli("annotate", "-", stdin=f"{json.dumps(ROW)}\n{line}\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Line 2" in result.stderr
    assert cause in result.stderr
