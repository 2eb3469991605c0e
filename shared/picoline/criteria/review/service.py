"""Reviewing a batch. Each write is one version-checked commit of its verdicts and its history entry."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from picoline.core.errors import NotFoundError
from picoline.core.messages import _
from picoline.core.storage import Records, now, retry_on_conflict
from picoline.criteria.intake.protocols import Protocol, StoredBatch
from picoline.criteria.recipes import Recipes
from picoline.criteria.records import Batch, BatchReview, Criterion
from picoline.criteria.review.applying import applied, counted, reviewed
from picoline.criteria.review.carrying import Carried, Handover
from picoline.criteria.review.draft import Changes, Draft
from picoline.criteria.review.ledger import Ledger
from picoline.criteria.review.requests import Addition, Approval, Edit, Write
from picoline.criteria.review.stored import (
    Action,
    CarriedDecision,
    Event,
    Head,
    HistoryEntry,
    Stamp,
    Verdict,
    numbered,
)
from picoline.criteria.review.summaries import BatchSummary, summary

if TYPE_CHECKING:
    from picoline.criteria.logic.meanings import Meanings


class Outcome(BaseModel):
    criterion: Criterion | None = Field(description="As it now stands. Null for a write to the whole batch.")
    review: BatchReview = Field(description="Its revision also counts what other reviewers wrote meanwhile.")


class Reviews:
    def __init__(self, records: Records, meanings: Callable[[], "Meanings"], recipes: Recipes) -> None:
        self._recipes = recipes
        self._records = records
        self._meanings = meanings

    def reviewed_batch(self, project_id: str, batch_id: str) -> Batch:
        """The batch as it now stands. Rejected criteria are in `rejected_criteria`, not in `criteria`."""
        batch = self.extracted_batch(project_id, batch_id)
        ledger = Ledger.read(self._records, project_id, batch_id)
        return self._read(project_id, reviewed(batch, ledger.head.review, ledger.verdicts()))

    def extracted_batch(self, project_id: str, batch_id: str) -> Batch:
        stored = self._records.get(StoredBatch, project_id, batch_id)
        if stored is None:
            raise NotFoundError(_("Batch not found"))
        return self._recipes.as_shown(stored)

    def summaries(
        self, project_id: str, *, after: str | None = None, limit: int
    ) -> tuple[list[BatchSummary], str | None]:
        """Newest first, and where the next page starts."""
        listing = self._records.page(StoredBatch, project_id, after=after, limit=limit)
        heads = self._records.get_many(Head, project_id, [stored.id for stored in listing.records])
        pairs = zip(map(self._recipes.as_shown, listing.records), heads, strict=True)
        return [summary(batch, head.review if head else None) for batch, head in pairs], listing.next_after

    def history(
        self, project_id: str, batch_id: str, *, after: str | None = None, limit: int
    ) -> tuple[list[HistoryEntry], str | None]:
        """Newest first, and where the next page starts."""
        listing = self._records.page(Event, project_id, prefix=f"{batch_id}/", after=after, limit=limit)
        if not listing.records:
            self.extracted_batch(project_id, batch_id)
        return [event.entry for event in listing.records], listing.next_after

    def last_reviewed(self, protocol: Protocol) -> Head | None:
        """The review of the newest of a protocol's batches that has one."""
        ids = [protocol.model_copy(update={"run": run}).batch_id for run in range(protocol.run, 0, -1)]
        return next(filter(None, self._records.get_many(Head, protocol.space, ids)), None)

    def reviewed_before(self, protocol: Protocol) -> Head | None:
        """The same, among the batches before its current one."""
        earlier = protocol.model_copy(update={"run": protocol.run - 1})
        return self.last_reviewed(earlier) if earlier.run else None

    def leaves_decisions_behind(self, protocol: Protocol, head: Head) -> bool:
        """Its review was begun afresh and is unfinished, while an earlier batch has one."""
        if not head.review.counts.get("pending") or not self.reviewed_before(protocol):
            return False
        history, _after = self.history(protocol.space, head.id, limit=head.review.revision)
        return not any(entry.carried_from for entry in history)

    def approve(self, project_id: str, batch_id: str, criterion_id: str, by: str, write: Write) -> Outcome:
        return self._commit(
            project_id, batch_id, by, "approve", write, lambda d: d.decide(criterion_id, "approved", write)
        )

    def reject(self, project_id: str, batch_id: str, criterion_id: str, by: str, write: Write) -> Outcome:
        return self._commit(
            project_id, batch_id, by, "reject", write, lambda d: d.decide(criterion_id, "rejected", write)
        )

    def edit(self, project_id: str, batch_id: str, criterion_id: str, by: str, edit: Edit) -> Outcome:
        return self._commit(project_id, batch_id, by, "edit", edit, lambda d: d.edit(criterion_id, edit))

    def undo(self, project_id: str, batch_id: str, criterion_id: str, by: str, write: Write) -> Outcome:
        """Take back the criterion's latest decision. Repeating it goes back as far as the extraction."""

        def replaced_at(revision: int) -> Verdict | None:
            event = self._records.get(Event, project_id, numbered(batch_id, revision))
            if event is None:
                raise NotFoundError(_("The decision to undo is not in the history."))
            return event.replaced

        return self._commit(
            project_id, batch_id, by, "undo", write, lambda d: d.undo(criterion_id, write, replaced_at)
        )

    def add(self, project_id: str, batch_id: str, by: str, addition: Addition) -> Outcome:
        return self._commit(project_id, batch_id, by, "add", addition, lambda d: d.add(addition))

    def approve_batch(self, project_id: str, batch_id: str, by: str, approval: Approval) -> Outcome:
        return self._commit(
            project_id, batch_id, by, "approve_batch", approval, lambda d: d.approve_batch(approval)
        )

    def reopen(self, project_id: str, batch_id: str, by: str, write: Write) -> Outcome:
        return self._commit(project_id, batch_id, by, "reopen", write, lambda d: d.reopen(write))

    def carry_over(
        self, project_id: str, old_id: str, new_id: str, untouched: Mapping[str, str], by: str
    ) -> Carried:
        """Copy the decisions that still hold, in one write. `untouched` maps old ids to new ids."""
        verdicts = Ledger.read(self._records, project_id, old_id).verdicts()
        handover = Handover(self.extracted_batch(project_id, old_id).criteria, verdicts, untouched)
        result = Carried(from_batch_id=old_id)

        def change(draft: Draft) -> Changes:
            changes, result.left_behind = draft.carry_over(handover)
            result.carried = list(changes)
            return changes

        outcome = self._commit(project_id, new_id, by, "carry_over", Write(revision=0), change, old_id)
        result.pending = outcome.review.counts.get("pending", 0)
        return result

    def _read(self, project_id: str, batch: Batch) -> Batch:
        from picoline.criteria.review.overlay import overlaid

        return overlaid(self._meanings().of_batch(project_id, batch))

    def _with_meaning(
        self, project_id: str, batch: Batch, criteria: Mapping[str, Criterion], key: str
    ) -> Criterion:
        """Only its own family is read, so that a write takes no longer in a long protocol."""
        tops: dict[str | None, str] = {}
        for each in criteria.values():
            tops[each.id] = tops.get(each.parent_id, each.id)
        family = [each for each in criteria.values() if tops[each.id] == tops[key] and not each.rejected]
        read = self._read(project_id, batch.model_copy(update={"criteria": family})).criteria
        return next((each for each in read if each.id == key), criteria[key])

    @retry_on_conflict
    def _commit(
        self,
        project_id: str,
        batch_id: str,
        by: str,
        action: Action,
        write: Write,
        change: Callable[[Draft], Changes],
        carried_from: str | None = None,
    ) -> Outcome:
        batch = self.extracted_batch(project_id, batch_id)
        extracted = batch.criteria
        ledger = Ledger.read(self._records, project_id, batch_id)
        head, verdicts = ledger.head, ledger.verdicts()
        stamp = Stamp(revision=head.review.revision + 1, by=by, at=now())
        draft = Draft(extracted, head, verdicts, stamp)
        changes = change(draft)
        criteria = applied(extracted, verdicts | changes)
        head.review.counts = counted(criteria.values())
        if carried_from and not changes:
            return Outcome(criterion=None, review=head.review)
        head.last, head.review.revision = stamp, stamp.revision
        entry = HistoryEntry(**dict(stamp), action=action, note=write.note, criterion_ids=list(changes))
        event = Event(space=project_id, id=numbered(batch_id, stamp.revision), batch_id=batch_id, entry=entry)
        if carried_from:
            entry.carried_from = carried_from
            entry.carried = [
                CarriedDecision(criterion_id=key, decision=v.decision, by=v.decided.by, at=v.decided.at)
                for key, v in changes.items()
                if v.decided
            ]
        elif action not in ("approve_batch", "reopen"):
            (key,) = changes
            entry.before, entry.after = draft.criteria.get(key), criteria.get(key)
            event.replaced = verdicts.get(key)
        parts = ledger.put(changes, stamp.revision)
        after = entry.after and self._with_meaning(project_id, batch, criteria, entry.after.id)
        self._records.commit(head, event, *parts)
        return Outcome(criterion=after, review=head.review)
