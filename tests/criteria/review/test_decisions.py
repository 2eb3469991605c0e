import pytest

from picoline.core.errors import ConflictError, InputError, TooLargeError
from picoline.criteria.review.requests import Write
from tests.doubles.batches import small_batch


def limits(criterion):
    return [(limit.comparator, limit.value) for limit in criterion.numeric_thresholds]


def ids(criteria):
    return [criterion.id for criterion in criteria]


def test_new_text_is_annotated_anew_and_the_extraction_stays(desk):
    desk.do("edit", "i1a", text="Urate > 8 mg/dL", category="other")
    found = desk["i1a"]
    assert (limits(found), found.temporal_constraints, found.category) == ([(">", 8)], [], "other")
    assert (found.review.decision, found.review.by) == ("edited", "ada")
    assert found.review.original == small_batch().criteria[1]
    assert desk.reviews.extracted_batch("p", "batch") == small_batch()


def test_a_limit_the_reviewer_gave_outlives_its_text(desk):
    desk.do("edit", "i1a", numeric_thresholds=[{"comparator": ">", "value": 6.8, "quote": "≥ 6.8"}])
    assert limits(desk.do("edit", "i1a", negated=True)) == [(">", 6.8)]
    assert limits(desk.do("edit", "i1a", text="High urate")) == [(">", 6.8)]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"numeric_thresholds": [{"comparator": ">", "value": 7, "quote": "> 7"}]},
        {"numeric_thresholds": [{"comparator": ">=", "value": 6, "quote": "≥ 6"}]},
        {"numeric_thresholds": [{"comparator": ">=", "value": 6, "quote": ""}]},
        {"numeric_thresholds": [{"comparator": "range", "value": 6.8, "quote": "6.8"}]},
        {"numeric_thresholds": [{"comparator": ">", "value": "inf", "quote": "6.8"}]},
        {"numeric_thresholds": [{"comparator": ">", "value": 6.8, "quote": "6.8", "unit": "\ud800"}]},
        {"temporal_constraints": [{"duration": "3 weeks", "relation": "within", "quote": "3 weeks"}]},
        {"conditions": ["if female"]},
        {"criteria_type": "exclusion"},
    ],
)
def test_an_edit_that_does_not_fit_the_criterion_saves_nothing(desk, fields):
    with pytest.raises(InputError):
        desk.do("edit", "i1a", **fields)
    assert desk.history() == []


def test_an_oversized_edit_is_refused(desk):
    limit = {"comparator": ">", "value": 6.8, "quote": "6.8", "unit": "x" * 200_000}
    with pytest.raises(TooLargeError):
        desk.do("edit", "i1a", numeric_thresholds=[limit])


def test_sub_items_follow_their_parents_type_there_and_back(desk):
    desk.do("edit", "i1", criteria_type="exclusion", logic=None)
    desk.do("edit", "i1b", text="Two tophi")
    assert {c.criteria_type for c in desk.batch.criteria} == {"exclusion"}
    assert desk["i1"].logic is None
    desk.do("undo", "i1")
    assert [c.criteria_type for c in desk.batch.criteria] == ["inclusion"] * 3 + ["exclusion"]


def test_a_bare_limit_is_renamed_with_its_parent(desk):
    desk.do("edit", "i1", text="Haemoglobin, as follows:")
    desk.do("edit", "i1b", text="≥ 9 g/dL")
    assert desk["i1b"].numeric_thresholds[0].variable.lower() == "haemoglobin"
    desk.do("edit", "i1", text="Albumin, as follows:")
    assert desk["i1b"].numeric_thresholds[0].variable.lower() == "albumin"


def test_rejecting_a_parent_takes_out_its_sub_items_until_it_is_undone(desk):
    desk.do("approve", "i1a", by="bo")
    desk.do("reject", "i1", note="A heading")
    assert (ids(desk.batch.criteria), ids(desk.batch.rejected_criteria)) == (["e2"], ["i1", "i1a", "i1b"])
    assert (desk["i1a"].review.rejected_with, desk["i1a"].review.by) == ("i1", "ada")
    with pytest.raises(ConflictError, match="rejected by ada"):
        desk.do("approve", "i1b")
    with pytest.raises(ConflictError, match="rejected by ada"):
        desk.add("Flares", parent_id="i1")
    desk.do("undo", "i1")
    assert [c.review.decision for c in desk.batch.criteria] == ["pending", "approved", "pending", "pending"]


def test_undo_steps_back_to_the_extraction_and_history_only_grows(desk):
    desk.do("edit", "i1b", text="One tophus")
    desk.do("edit", "i1b", text="Two tophi", by="bo")
    desk.do("reject", "i1b")
    steps = [desk.do("undo", "i1b", by="cy") for _ in range(3)]
    assert [(c.text, c.review.by) for c in steps] == [
        ("Two tophi", "bo"),
        ("One tophus", "ada"),
        ("Tophi", None),
    ]
    with pytest.raises(InputError, match="no decision"):
        desk.do("undo", "i1b")
    with pytest.raises(ConflictError, match="by cy"):
        desk.do("approve", "i1b", revision=0)
    history = desk.history()
    assert [entry.action for entry in history] == ["undo"] * 3 + ["reject", "edit", "edit"]
    assert (history[-1].before.text, history[-1].after.text) == ("Tophi", "One tophus")


def test_added_criteria_stand_in_document_order(desk):
    after = desk.add("Age ≥ 18 years", after_id="i1", page=8)
    under = desk.add("Flares", parent_id="i1")
    between = desk.add("Erosions", after_id="i1a")
    assert ids(desk.batch.criteria) == ["i1", "i1a", between.id, "i1b", under.id, after.id, "e2"]
    assert (after.parent_id, after.page, limits(after), between.parent_id) == (None, 8, [(">=", 18)], "i1")
    with pytest.raises(ConflictError, match="already added"):
        desk.add("Flares", by="bo", after_id="i1b")


def test_undoing_an_addition_keeps_what_was_added_after_it(desk):
    first = desk.add("Dialysis", after_id="e2")
    second = desk.add("Pregnancy", after_id=first.id)
    child = desk.add("Peritoneal", parent_id=first.id)
    with pytest.raises(ConflictError, match="sub-items"):
        desk.do("undo", first.id)
    desk.do("undo", child.id)
    desk.do("undo", first.id)
    assert ids(desk.batch.with_rejected())[3:] == ["e2", second.id]


def test_a_batch_is_approved_only_when_all_is_decided_and_is_then_closed(desk):
    desk.do("reject", "e2")
    with pytest.raises(ConflictError, match="undecided: 3"):
        desk.close()
    desk.close(by="bo", approve_rest=True)
    batch = desk.batch
    assert (batch.status, batch.review.approved_by) == ("approved", "bo")
    assert batch.review.counts == {"approved": 3, "rejected": 1}
    with pytest.raises(ConflictError, match="approved by bo"):
        desk.do("undo", "e2")
    desk.reviews.reopen("p", "batch", "ada", Write(revision=batch.review.revision))
    assert desk.do("undo", "i1").review.decision == "pending"
    assert desk.batch.status == "pending_review"


def test_nobody_approves_an_edit_they_have_not_seen(desk):
    seen = desk.batch.review.revision
    desk.do("edit", "i1b", by="bo", text="No tophi")
    with pytest.raises(ConflictError, match=r"changed by bo on \d{4}-"):
        desk.close(revision=seen, approve_rest=True)
