"""What a diff says."""

from typing import Literal

from pydantic import BaseModel, Field

from picoline.criteria.records import Criterion, SourceKind
from picoline.criteria.review.carrying import Carried

Aspect = Literal["text", "criteria_type", "parent", "cohort", "logic"]


class Span(BaseModel):
    """Part of a criterion's text, counted in code points. Empty where only the other side has words."""

    start: int
    end: int
    text: str


class WordChange(BaseModel):
    old: Span
    new: Span


class ValueChange(BaseModel):
    old: str | None
    new: str | None
    summary: str = Field(description='Such as "Platelets ≥ 100 → ≥ 75".')


class Move(ValueChange):
    aspect: Aspect


class Change(BaseModel):
    kind: Literal["added", "removed", "changed"]
    old: Criterion | None = None
    new: Criterion | None = None
    words: list[WordChange] = []
    limits: list[ValueChange] = []
    windows: list[ValueChange] = []
    structure: list[Move] = Field(default=[], description="Another type, parent, cohort, logic or footnote.")


class Side(BaseModel):
    batch_id: str
    title: str
    source: str
    source_kind: SourceKind
    criteria_count: int
    warnings: list[str]


class Diff(BaseModel):
    changes: list[Change] = Field(description="In the new document's order, a removed one where it stood.")
    unchanged: int
    old: Side
    new: Side
    warnings: list[str] = Field(description="Those about the comparison, then both batches' own.")
    reviews: Carried | None = Field(default=None, description="Set when reviews were carried over.")
