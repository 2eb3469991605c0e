import csv
import io

import click
import openpyxl
import pytest

from picoline.cli.tree import render_batch
from picoline.criteria.exports import highlights, to_csv, to_xlsx
from picoline.criteria.intake.protocols import Provenance, StoredBatch, Upload
from picoline.criteria.review.requests import Edit
from picoline.wiring import App


@pytest.fixture
def batch(desk):
    desk.do("reject", "i1a", by="bo", note="=A footnote")
    desk.do("edit", "i1b", text="Visible tophi")
    desk.add("Dialysis", after_id="e2")
    desk.close(by="cy", approve_rest=True)
    return desk.batch


def test_a_rejected_row_cannot_pass_for_a_live_one(batch):
    rows = list(csv.DictReader(io.StringIO(to_csv([batch]).decode("utf-8-sig"))))
    assert [row["decision"] for row in rows] == ["approved", "rejected", "edited", "approved", "added"]
    rejected = rows[1]
    assert rejected["text"].startswith("[REJECTED] Urate")
    assert (rejected["criteria_type"], rejected["thresholds"]) == ("rejected", "")
    assert (rejected["reviewed_by"], rejected["review_note"]) == ("bo", "'=A footnote")
    assert rejected["reviewed_at"].endswith("+00:00")
    assert (rows[2]["text"], rows[2]["extracted_text"]) == ("Visible tophi", "Tophi")


def test_a_workbook_names_the_approver_and_lists_no_rejected_limit(batch):
    workbook = openpyxl.load_workbook(io.BytesIO(to_xlsx([batch])))
    assert workbook["Limits"].max_row == 1
    assert ("gout.pdf", "approved_by", "cy") in list(workbook["Summary"].values)


def test_a_highlight_tells_of_rejection_and_of_what_was_added(batch):
    mark = highlights(batch)[0]
    assert mark.title == "[REJECTED] Inclusion 1 › a"
    assert len(set(mark.color)) == 1
    assert "Rejected by bo on" in mark.note
    assert "Dialysis\nAdded by ada" in mark.note


def test_the_tree_shows_decisions_and_counts_only_live_criteria(batch):
    tree = click.unstyle(render_batch(batch, 120))
    for shown in ("approved by cy on", "a. [REJECTED] Urate", "Rejected by bo on", "Extracted as: Tophi"):
        assert shown in tree
    assert "1 inclusion and 2 exclusion criteria, with 1 sub-item." in tree
    assert "urate ≥ 6.8" not in tree


def test_extracting_again_shows_the_review_or_says_where_it_is():
    app = App()
    service = app.criteria
    upload = Upload(b"Inclusion Criteria:\n1. Age over 18 years\n2. Gout\n", Provenance(name="gout.txt"))
    first = service.extract("p", upload)
    app.reviews.edit("p", first.batch_id, first.criteria[1].id, "ada", Edit(revision=0, text="Active gout"))
    assert service.extract("p", upload).criteria[1].text == "Active gout"
    service.extract("p", upload, again=True)
    third = service.extract("p", upload, again=True)
    assert third.criteria[1].text == "Gout"
    assert f"/batches/{first.batch_id}" in third.warnings[-1]


def test_a_reviewed_batch_is_not_replaced_just_because_the_model_failed_on_it():
    app = App()
    service = app.criteria
    upload = Upload(b"Inclusion Criteria:\n1. Age over 18 years\n2. Gout\n", Provenance(name="gout.txt"))
    stored = app.records.get(StoredBatch, "p", service.extract("p", upload).batch_id)
    stored.batch.criteria[0].flags.append("model_failed: no reply")
    app.records.commit(stored)
    app.reviews.edit("p", stored.id, stored.batch.criteria[1].id, "ada", Edit(revision=0, text="Active gout"))
    assert service.extract("p", upload).batch_id == stored.id
