"""Lays a review's verdicts over the extraction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from picoline.criteria.records import (
    Batch,
    BatchReview,
    Criterion,
    CriterionReview,
    Decision,
    LimitEdit,
    NumericThreshold,
)
from picoline.criteria.review.editing import Edited, edits_in, under_new_parent
from picoline.criteria.review.stored import Verdict


def reviewed(batch: Batch, review: BatchReview, verdicts: Mapping[str, Verdict]) -> Batch:
    criteria = applied(batch.criteria, verdicts).values()
    return batch.model_copy(
        update={
            "status": "approved" if review.approved_at else "pending_review",
            "criteria": [criterion for criterion in criteria if not criterion.rejected],
            "rejected_criteria": [criterion for criterion in criteria if criterion.rejected],
            "review": review.model_copy(update={"counts": counted(criteria)}),
        }
    )


def applied(extracted: Sequence[Criterion], verdicts: Mapping[str, Verdict]) -> dict[str, Criterion]:
    """Every criterion as it now stands, rejected ones too, by id and in document order."""
    originals = {criterion.id: criterion for criterion in extracted}
    current: dict[str, Criterion] = {}
    extended = {
        v.content.parent_id for v in verdicts.values() if v.content and v.anchor_id and not v.withdrawn
    }
    for placed in _with_additions(extracted, verdicts):
        verdict = verdicts.get(placed.id)
        if verdict and verdict.withdrawn:
            continue
        original = originals.get(placed.id)
        criterion = verdict.content if verdict and verdict.content else placed
        parent = current.get(placed.parent_id or "")
        review = _review(verdict, parent)
        review.edits = _edits(verdict, original, parent)
        if parent:
            criterion, review.edits = _following(parent, criterion, review.edits, verdict, originals)
        review.position = len(current)
        review.added = original is None
        meaning = original.meaning if original else None
        if criterion is not original and criterion.model_copy(update={"meaning": meaning}) != original:
            review.original = original
        current[placed.id] = criterion.model_copy(update={"review": review, "meaning": meaning})
        if meaning and (placed.id in extended or not _as_the_model_saw(placed.id, current, originals)):
            current[placed.id].meaning = None
    return current


def review_of(criterion: Criterion) -> CriterionReview:
    return criterion.review or CriterionReview()


def counted(criteria: Iterable[Criterion]) -> dict[Decision, int]:
    return dict(Counter(review_of(criterion).decision for criterion in criteria))


def added_id(revision: int) -> str:
    return f"added{revision}"


def _with_additions(extracted: Sequence[Criterion], verdicts: Mapping[str, Verdict]) -> list[Criterion]:
    ordered = list(extracted)
    ids = [criterion.id for criterion in ordered]
    additions = [(v.content, v.anchor_id) for v in verdicts.values() if v.content and v.anchor_id]
    # Their ids end in a revision, so this is the order in which they were added.
    for content, anchor_id in sorted(additions, key=lambda pair: (len(pair[0].id), pair[0].id)):
        family = {anchor_id}
        place = ids.index(anchor_id) + 1
        while place < len(ordered) and ordered[place].parent_id in family:
            family.add(ids[place])
            place += 1
        ordered.insert(place, content)
        ids.insert(place, content.id)
    return ordered


def _as_the_model_saw(key: str, current: Mapping[str, Criterion], originals: Mapping[str, Criterion]) -> bool:
    """Whether a stored reading still holds: a sub-item was read under its parents' words."""
    now, was = current[key], originals[key]
    if now.rejected or (now.criteria_type, now.logic) != (was.criteria_type, was.logic):
        return False
    while key in current and current[key].text == originals[key].text:
        key = current[key].parent_id or ""
    return key not in current


def _edits(verdict: Verdict | None, original: Criterion | None, parent: Criterion | None) -> list[LimitEdit]:
    if verdict is None or verdict.content is None:
        return []
    if verdict.edits is not None:
        return verdict.edits
    found = edits_in(verdict.content, original, parent.text if parent else None)
    # With `read_under`, such a verdict's limits are the rules' own, and only its windows may not be.
    return [e for e in found if not verdict.read_under or not isinstance(e.was or e.now, NumericThreshold)]


def _following(
    parent: Criterion,
    criterion: Criterion,
    edits: list[LimitEdit],
    verdict: Verdict | None,
    originals: Mapping[str, Criterion],
) -> Edited:
    """A sub-item under its parent's present type and text."""
    original, first_parent = originals.get(criterion.id), originals.get(parent.id, parent)
    moved = parent.criteria_type != first_parent.criteria_type
    kind = parent.criteria_type if moved or original is None else original.criteria_type
    if kind != criterion.criteria_type:
        criterion = criterion.model_copy(update={"criteria_type": kind})
    read_under = verdict.read_under if verdict and verdict.content else first_parent.text
    return under_new_parent(criterion, edits, read_under or parent.text, parent.text)


def _review(verdict: Verdict | None, parent: Criterion | None) -> CriterionReview:
    review = CriterionReview(revision=verdict.written.revision if verdict else 0)
    if verdict and verdict.decided:
        review.decision, review.note = verdict.decision, verdict.note
        review.by, review.at = verdict.decided.by, verdict.decided.at
        review.marked_wrong = verdict.marked_wrong
    if parent and parent.rejected:
        above = review_of(parent)
        review.rejected_with = above.rejected_with or parent.id
        if review.decision != "rejected":
            review.decision, review.by, review.at, review.note = "rejected", above.by, above.at, None
    return review
