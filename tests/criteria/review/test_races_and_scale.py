from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, local

import pytest

from picoline.core.errors import ConflictError
from picoline.criteria.review.ledger import Ledger
from picoline.criteria.review.requests import Write
from picoline.criteria.review.stored import Part
from tests.doubles.batches import small_batch
from tests.doubles.reviewing import Desk
from tests.emulators import cloud_env, emulators  # noqa: F401


@pytest.fixture(autouse=True, params=["local", "cloud"])
def _on_each_store(request, home):
    if request.param == "cloud":
        request.getfixturevalue("cloud_env")


def long_batch(count):
    text = "A long criterion about the kidneys. " * 8
    criteria = [
        {"id": f"c{n}", "text": text, "criteria_type": "inclusion", "confidence": 0.9} for n in range(count)
    ]
    return small_batch(criteria=criteria)


def race(desk, monkeypatch, moves):
    """Every thread has read the review before any of them commits."""
    barrier, thread, commit = Barrier(len(moves), timeout=60), local(), desk.app.store.commit

    def held(puts, deletes):
        if thread.first:
            thread.first = False
            barrier.wait()
        return commit(puts, deletes)

    def run(move):
        thread.first = True
        try:
            return move()
        except ConflictError as error:
            return error

    monkeypatch.setattr(desk.app.store, "commit", held)
    with ThreadPoolExecutor(len(moves)) as pool:
        return list(pool.map(run, moves))


def test_of_racing_edits_to_one_criterion_one_wins_and_the_rest_are_told_whose(desk, monkeypatch):
    moves = [lambda n=n: desk.do("edit", "i1b", f"user{n}", 0, text=f"Tophi {'!' * n}") for n in range(8)]
    results = race(desk, monkeypatch, moves)
    [winner] = [result for result in results if not isinstance(result, ConflictError)]
    assert desk["i1b"] == winner
    assert sum(f"changed by {winner.review.by} on" in str(result) for result in results) == 7
    assert len(desk.history()) == 1


def test_racing_work_on_different_criteria_is_all_kept(monkeypatch):
    desk = Desk(long_batch(12))
    race(desk, monkeypatch, [lambda n=n: desk.do("approve", f"c{n}", f"user{n}", 0) for n in range(12)])
    assert [criterion.review.by for criterion in desk.batch.criteria] == [f"user{n}" for n in range(12)]
    assert [entry.revision for entry in desk.history()] == list(range(12, 0, -1))


def test_an_edit_and_an_approval_of_the_batch_cannot_both_win(desk, monkeypatch):
    moves = [
        lambda: desk.do("edit", "i1b", "bo", 0, text="No tophi"),
        lambda: desk.close(revision=0, approve_rest=True),
    ]
    race(desk, monkeypatch, moves)
    assert (desk.batch.status, desk["i1b"].text) in [("approved", "Tophi"), ("pending_review", "No tophi")]


def test_a_thousand_edited_criteria_take_few_and_small_records(monkeypatch):
    desk = Desk(long_batch(1000))
    desk.do("edit", "c0", revision=0, text="A longer criterion about the liver. " * 25, note="Checked. " * 20)
    ledger = Ledger.read(desk.app.records, "p", "batch")
    edit = ledger.verdicts()["c0"]
    edits = {
        f"c{n}": edit.model_copy(update={"content": edit.content.model_copy(update={"id": f"c{n}"})})
        for n in range(1000)
    }
    desk.app.records.commit(*ledger.put(edits, revision=1), ledger.head)
    rows = desk.app.store.page("p", Part.KIND, prefix="", after=None, limit=100)
    assert sum(len(row.body) for row in rows) > 2**20 > 2 * max(len(row.body.encode()) for row in rows)

    assert len(rows) == 5
    store, read, written = desk.app.store, [], []
    get, commit = store.get, store.commit
    monkeypatch.setattr(store, "get", lambda keys: read.extend(keys) or get(keys))
    monkeypatch.setattr(store, "commit", lambda puts, deletes: written.extend(puts) or commit(puts, deletes))
    outcome = desk.reviews.reject("p", "batch", "c700", "ada", Write(revision=1))
    assert len(read) <= 7
    assert len(written) <= 4
    assert outcome.review.counts == {"edited": 999, "rejected": 1}


def test_approving_a_thousand_criteria_at_once_writes_three_records(monkeypatch):
    desk = Desk(long_batch(1000))
    written, commit = [], desk.app.store.commit
    monkeypatch.setattr(
        desk.app.store, "commit", lambda puts, gone: written.extend(puts) or commit(puts, gone)
    )
    assert desk.close(revision=0, approve_rest=True).review.counts == {"approved": 1000}
    assert len(written) == 3
