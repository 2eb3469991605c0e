import json

import pytest

from picoline.core.errors import ConflictError, PicolineError, ServiceError, StaleWriteError
from picoline.core.ports.store import Key
from picoline.core.storage import Record, retry_on_conflict
from picoline.wiring import App


class Note(Record):
    KIND = "note"
    text: str


class NewerNote(Record):
    KIND = "note"
    FORMAT = 2
    lines: list[str]

    @classmethod
    def upgrade(cls, body, from_format):
        return {**body, "lines": body["text"].split("\n")}


def test_every_stored_record_carries_its_format_version():
    app = App()
    app.records.commit(Note(space="p", id="a", text="x"))
    assert json.loads(app.store.get([Key("p", "note", "a")])[0].body)["format_version"] == 1


def test_an_older_format_is_upgraded_on_reading_and_a_newer_one_is_refused():
    records = App().records
    records.commit(Note(space="p", id="a", text="x\ny"))
    upgraded = records.get(NewerNote, "p", "a")
    assert upgraded.lines == ["x", "y"]
    records.commit(upgraded)
    with pytest.raises(PicolineError, match="newer Picoline"):
        records.get(Note, "p", "a")


def test_paging_visits_every_record_once_and_says_when_it_is_over():
    records = App().records
    records.commit(*(Note(space="p", id=f"{n:04}", text="") for n in range(1000)))
    assert [note.id for note in records.all(Note, "p")] == [f"{n:04}" for n in range(1000)]
    assert records.page(Note, "p", after="0997", limit=2).next_after is None


def failing(*errors):
    waiting = list(errors)

    def change(value):
        if waiting:
            raise waiting.pop(0)
        return value

    return change


def test_a_stale_write_is_tried_again_and_a_refusal_is_not():
    assert retry_on_conflict(failing(*[StaleWriteError()] * 3))("saved") == "saved"
    with pytest.raises(ConflictError, match="approved"):
        retry_on_conflict(failing(ConflictError("It is approved.")))("saved")


def test_endless_conflicts_are_given_up_on_after_short_pauses():
    pauses = []
    with pytest.raises(ServiceError, match="not saved"):
        retry_on_conflict(failing(*[StaleWriteError()] * 999), seconds=5, sleep=pauses.append)("saved")
    assert pauses[0] <= 0.01 < max(pauses) <= 0.5
    assert 5 < sum(pauses) <= 5.5
