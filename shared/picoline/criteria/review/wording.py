"""How a decision is put to a person, the same in every output."""

from datetime import UTC, datetime

from picoline.criteria.records import Batch, Criterion

REJECTED = "[REJECTED]"


def signature(by: str | None, at: datetime | None) -> str:
    return f"by {by} on {at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if at else ""


def in_doubt(criterion: Criterion) -> bool:
    """Flagged, and no reviewer has yet approved or rejected it."""
    settled = criterion.review is not None and criterion.review.decision in ("approved", "rejected")
    return bool(criterion.flags) and not settled


def marked_text(criterion: Criterion) -> str:
    return f"{REJECTED} {criterion.text}" if criterion.rejected else criterion.text


def review_lines(criterion: Criterion) -> list[str]:
    """The decision, who made it and when, and what the extraction said where that differs."""
    review = criterion.review
    if review is None:
        return []
    lines = []
    if review.decision != "pending":
        how = " with its parent" if review.rejected_with else ""
        note = f": {review.note}" if review.note else ""
        lines.append(f"{review.decision.capitalize()}{how} {signature(review.by, review.at)}{note}")
    if review.added and review.decision != "added":
        lines.append("Added in review")
    if original := review.original:
        changed = [name for name, value in original if name != "review" and value != getattr(criterion, name)]
        if original.text != criterion.text:
            lines.append(f"Extracted as: {original.text}")
        elif fields := [name.replace("_", " ") for name in changed if name != "confidence"]:
            lines.append(f"Changed in review: {', '.join(fields)}")
    return lines


def status_phrase(batch: Batch) -> str:
    approval = signature(batch.review.approved_by, batch.review.approved_at) if batch.review else ""
    return f"{batch.status.replace('_', ' ')} {approval}".strip()
