"""How a review is stored: a head, a few parts with the current decisions, and the history."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from picoline.core.storage import Record
from picoline.criteria.records import BatchReview, Criterion, Decision, LimitEdit

Action = Literal["approve", "edit", "reject", "add", "undo", "approve_batch", "reopen", "carry_over"]


class Stamp(BaseModel):
    revision: int
    by: str
    at: datetime


class Verdict(BaseModel):
    """The review of one criterion, as it stands."""

    written: Stamp
    """The last write, be it an undo."""
    decision: Decision = "pending"
    decided: Stamp | None = None
    """The decision in force. Its event holds what an undo goes back to."""
    note: str | None = None
    content: Criterion | None = None
    """Set once it is edited, or if it was added."""
    read_under: str | None = None
    """The parent's text when `content`'s limits were read. None: they do not follow the parent."""
    edits: list[LimitEdit] | None = None
    """What is the reviewer's among those limits. None where only `content` was stored."""
    marked_wrong: str | None = None
    anchor_id: str | None = None
    """For an added criterion: it stands after this one and its sub-items."""
    withdrawn: bool = False
    """Its adding was undone. It stays stored, as others may be anchored to it."""


class Head(Record):
    """Every write commits it, which puts all writes to a batch in one order. Its id is the batch's."""

    KIND = "review"

    review: BatchReview = BatchReview()
    last: Stamp | None = None
    parts: int = 0


class Part(Record):
    KIND = "review_part"

    revision: int = 0
    verdicts: dict[str, Verdict] = Field(default_factory=dict)


class CarriedDecision(BaseModel):
    """Who made it and when, on the earlier batch."""

    criterion_id: str
    decision: Decision
    by: str
    at: datetime


class HistoryEntry(BaseModel):
    revision: int
    action: Action
    by: str
    at: datetime
    note: str | None = None
    criterion_ids: list[str] = Field(description="For a batch's approval, those that were approved with it.")
    before: Criterion | None = None
    after: Criterion | None = None
    carried_from: str | None = Field(default=None, description="The batch whose decisions were carried over.")
    carried: list[CarriedDecision] = []


class Event(Record):
    """Written once and never changed."""

    KIND = "review_event"

    batch_id: str
    entry: HistoryEntry
    replaced: Verdict | None = None

    def order(self) -> str:
        return f"{self.batch_id}/{10**9 - self.entry.revision:010d}"


def numbered(batch_id: str, number: int) -> str:
    """The id of a batch's part, or of its event at a revision."""
    return f"{batch_id}-{number}"
