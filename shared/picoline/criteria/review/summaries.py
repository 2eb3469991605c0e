"""Batches without their criteria, for lists."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from picoline.criteria.records import Batch, BatchReview, SourceKind


class BatchSummary(BaseModel):
    batch_id: str
    protocol_id: str
    title: str
    nct: str | None
    status: Literal["pending_review", "approved"]
    extraction_model: str
    source: str
    source_kind: SourceKind
    created_at: datetime
    criteria_count: int = Field(description="Rejected criteria are not counted.")
    warning_count: int
    review: BatchReview


def summary(extracted: Batch, review: BatchReview | None) -> BatchSummary:
    review = review or BatchReview(counts={"pending": len(extracted.criteria)})
    return BatchSummary.model_validate(
        {
            **dict(extracted),
            "status": "approved" if review.approved_at else "pending_review",
            "criteria_count": sum(review.counts.values()) - review.counts.get("rejected", 0),
            "warning_count": len(extracted.warnings),
            "review": review,
        }
    )
