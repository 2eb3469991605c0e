"""Three scripted models, from the upload through to the comparison and the patient check."""

import pytest

from tests.doubles.scripted_model import ScriptedModel, entry, node, shown

AGE, DRAWN, BETTER, FAILED = TEXTS = [
    "Age ≥ 18 years",
    "Adults only. The cohort is drawn from people with asthma and no diabetes",
    "eGFR better than 45",
    "Heart has failed",
]
PROTOCOL = "Inclusion Criteria:\n1. {}\n2. {}\n3. {}\n\nExclusion Criteria:\n1. {}\n".format(*TEXTS).encode()
OPENING = [node("fact", "Adults"), node("unread", "The cohort is drawn from"), node("fact", "asthma")]


def measure(text, variable, comparator, value):
    return node(
        "measure", text, limit={"variable": variable, "comparator": comparator, "value": value, "quote": text}
    )


GOOD = {
    AGE: measure(AGE, "age", ">=", 18),
    DRAWN: node("all", *OPENING, node("not", "no", node("fact", "diabetes", name="diabetes mellitus"))),
    BETTER: measure(BETTER, "eGFR", ">", 45),
    FAILED: node("fact", "heart has failed", name="heart failure"),
}
SUBTLY_WRONG = {
    AGE: measure(AGE, "age", ">", 18),
    DRAWN: node("all", *OPENING, node("fact", "diabetes")),
    BETTER: measure(BETTER, "eGFR", "<", 45),
    FAILED: node("fact", FAILED, name="kidney failure"),
}
NONSENSE = {AGE: "yes", DRAWN: node("fact", "bananas"), BETTER: node("not"), FAILED: [{"kind": "ignore"}]}


@pytest.fixture
def read_by(app, upload, run_jobs):
    def extract(logic, **fields):
        def reply(request):
            if "items" not in request.schema["properties"]:
                return {"summary": "A trial."}
            said = [entry(each["id"], **fields) | {"logic": logic[each["text"]]} for each in shown(request)]
            return {"items": said}

        app.model = logic and ScriptedModel(reply)
        upload(PROTOCOL)
        run_jobs()

    return extract


@pytest.fixture
def cell(client, project_id):
    def on(topic):
        rows = client.post(f"/api/v1/projects/{project_id}/comparison", json={"about": [topic]}).json["rows"]
        return next(row["cells"][0] for row in rows if topic.lower() in row["topic"].lower())

    return on


@pytest.fixture
def check(client, project_id):
    def rows(**patient):
        reply = client.post(f"/api/v1/projects/{project_id}/eligibility", json={"patient": patient})
        return {row["quote"]: row for row in reply.json["trials"][0]["criteria"]}

    return rows


def ruled_out(rows):
    return [(quote, row["read_by"]) for quote, row in rows.items() if row["rules_out"]]


@pytest.mark.parametrize(
    "logic", [None, GOOD, SUBTLY_WRONG, NONSENSE], ids=["none", "good", "wrong", "nonsense"]
)
def test_no_model_and_no_category_changes_what_the_rules_decide(read_by, cell, check, logic):
    read_by(logic, category="medications")
    assert ruled_out(check(age=16)) == [(AGE, "rules")]
    assert check(age=18)[AGE]["status"] == "met"
    assert (cell("age")["range"]["low"], cell("age")["doubt"], cell("age")["read_by"]) == (18, None, "rules")


def test_a_good_model_decides_more_and_is_named(read_by, cell, check):
    read_by(GOOD)
    rows = check(conditions=["type 2 diabetes", "heart failure"])
    assert ruled_out(rows) == [(DRAWN, "model"), (FAILED, "model")]
    assert [(cell(topic)["verdict"], cell(topic)["read_by"]) for topic in ("asthma", "heart failure")] == [
        ("required", "model"),
        ("excluded", "model"),
    ]


def test_a_subtly_wrong_model_is_refused_or_its_doubt_travels_with_the_value(read_by, cell, check):
    read_by(SUBTLY_WRONG)
    rows = check(labs=[{"name": "eGFR", "value": 80}], conditions=["kidney failure"], without=["diabetes"])
    assert ruled_out(rows) == []
    assert (rows[BETTER]["read_by"], "better than 45" in rows[BETTER]["reason"]) == ("model", True)
    assert (cell("eGFR")["range"]["high"], cell("eGFR")["read_by"]) == (45, "model")
    assert "better than 45" in cell("eGFR")["doubt"]
    assert "Heart has failed" in cell("kidney failure")["doubt"]
    assert cell("diabetes")["verdict"] == "not_stated"


def test_nonsense_decides_nothing(read_by, check):
    read_by(NONSENSE)
    rows = check(labs=[{"name": "eGFR", "value": 20}], conditions=["diabetes", "heart failure"])
    assert {(row["status"], row["read_by"]) for row in rows.values()} == {("unknown", "rules")}
