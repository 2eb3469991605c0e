import pytest

from picoline.criteria.intake.protocols import StoredBatch
from picoline.criteria.review.requests import Edit, Write
from picoline.studied.amendments.changes import Amendments
from tests.doubles.amending import extracted
from tests.doubles.reviewing import Desk

OLD = """Inclusion Criteria:
1. Age ≥ 18 years
2. Adequate organ function:
   a. Platelets ≥ 100 × 10⁹/L
   b. ALT ≤ 3 × ULN
3. Signed consent
"""


@pytest.fixture
def desk(home):
    return Desk(extracted(OLD))


def amend(desk, text=OLD, batch=None):
    desk.app.records.commit(StoredBatch(space="p", id="new", batch=batch or extracted(text), recipe="r"))


def carry(desk):
    return Amendments(desk.reviews).carry_reviews("p", "batch", "new", "cy")


def amended(desk):
    return desk.reviews.reviewed_batch("p", "new").with_rejected()


def decisions(desk):
    return [criterion.review.decision for criterion in amended(desk)]


def test_decisions_follow_renumbered_criteria_and_keep_who_and_when(desk):
    first = desk.do("edit", "c1", text="Age ≥ 19 years", note="Misprint")
    desk.do("approve", "c3")
    desk.do("reject", "c5", by="bob")
    amend(desk, OLD.replace("3.", "4.").replace("2.", "3.").replace("1.", "1. Speaks Welsh\n2."))
    assert carry(desk).carried == ["c2", "c4", "c6"]
    assert decisions(desk) == ["pending", "edited", "pending", "approved", "pending", "rejected"]
    age = amended(desk)[1]
    assert (age.id, age.label, age.text) == ("c2", "2", "Age ≥ 19 years")
    assert (age.review.by, age.review.at, age.review.note) == ("ada", first.review.at, "Misprint")
    (entry,), _ = desk.reviews.history("p", "new", limit=9)
    assert (entry.action, entry.by, entry.carried_from) == ("carry_over", "cy", "batch")
    assert [each.by for each in entry.carried] == ["ada", "ada", "bob"]


@pytest.mark.parametrize(
    ("old", "new", "pending"),
    [("100", "75", [1, 2]), ("Adequate", "Inadequate", [1, 2, 3]), ("   b. ALT ≤ 3 × ULN\n", "", [1])],
)
def test_a_change_leaves_what_is_above_and_below_it_pending(desk, old, new, pending):
    desk.close(approve_rest=True)
    amend(desk, OLD.replace(old, new))
    assert carry(desk).pending == len(pending)
    assert [n for n, decision in enumerate(decisions(desk)) if decision == "pending"] == pending


def test_a_decision_on_the_new_batch_is_neither_replaced_nor_overruled_from_above(desk):
    desk.do("reject", "c1")
    desk.do("reject", "c2")
    amend(desk)
    for key in ("c1", "c3"):
        desk.reviews.approve("p", "new", key, "bob", Write(revision=0))
    assert [left.reason for left in carry(desk).left_behind] == ["already_decided", "related_decision"]
    assert decisions(desk) == ["approved", "pending", "approved", "pending", "pending"]


def test_an_approval_is_not_carried_under_a_parent_that_was_edited_since(desk):
    desk.do("approve", "c3")
    amend(desk)
    desk.reviews.edit("p", "new", "c2", "bob", Edit(revision=0, criteria_type="exclusion"))
    assert carry(desk).carried == []


def test_repeating_writes_nothing_even_after_an_undo(desk):
    desk.do("approve", "c5")
    desk.do("approve", "c1")
    amend(desk)
    carry(desk)
    desk.reviews.undo("p", "new", "c1", "bob", Write(revision=1))
    assert carry(desk).carried == []
    assert decisions(desk) == ["pending"] * 4 + ["approved"]
    assert desk.reviews.reviewed_batch("p", "new").review.revision == 2


def test_an_added_criterion_is_named_and_its_parent_waits(desk):
    desk.add("Bilirubin normal", parent_id="c2")
    desk.do("approve", "c2")
    amend(desk)
    assert [(left.text, left.reason) for left in carry(desk).left_behind] == [
        ("Adequate organ function:", "related_decision"),
        ("Bilirubin normal", "added_in_review"),
    ]


def test_an_approval_does_not_cover_limits_that_were_read_differently(desk):
    desk.do("approve", "c1")
    batch = extracted(OLD)
    batch.criteria[0].numeric_thresholds[0].comparator = "<"
    amend(desk, batch=batch)
    assert [left.reason for left in carry(desk).left_behind] == ["read_differently"]


def test_an_approval_does_not_outlast_its_footnote(home):
    def with_note(weeks):
        note = f"{'As the investigator judges it, ' * 8}\nand for {weeks} weeks"
        return f"Inclusion Criteria:\n1. Stable dose †\n   a. of insulin\n2. Adults\n\nReferences\n† {note}\n"

    desk = Desk(extracted(with_note(4)))
    for key in ("c1", "c3"):
        desk.reviews.approve("p", "batch", key, "ada", Write(revision=0))
    amend(desk, with_note(12))
    [change] = Amendments(desk.reviews).diff("p", "batch", "new").changes
    assert (change.new.id, change.structure[0].aspect) == ("c1", "text")
    assert change.structure[0].new.endswith("for 12 weeks")
    assert carry(desk).carried == ["c3"]
