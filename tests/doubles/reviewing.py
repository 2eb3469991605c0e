"""A stored batch, and short ways to review it."""

from picoline.criteria.intake.protocols import StoredBatch
from picoline.criteria.review.requests import Addition, Approval, Edit, Write
from picoline.wiring import App
from tests.doubles.batches import small_batch


class Desk:
    def __init__(self, batch=None):
        self.app = App()
        self.reviews = self.app.reviews
        batch = batch or small_batch()
        recipe = self.app.recipes.of(batch.extraction_model)
        self.app.records.commit(StoredBatch(space="p", id="batch", batch=batch, recipe=recipe))

    @property
    def batch(self):
        return self.reviews.reviewed_batch("p", "batch")

    def __getitem__(self, key):
        return next(criterion for criterion in self.batch.with_rejected() if criterion.id == key)

    def do(self, action, key, by="ada", revision=None, **fields):
        revision = self[key].review.revision if revision is None else revision
        write = (Edit if action == "edit" else Write)(revision=revision, **fields)
        return getattr(self.reviews, action)("p", "batch", key, by, write).criterion

    def add(self, text, by="ada", **fields):
        revision = self[fields.get("parent_id") or fields["after_id"]].review.revision
        return self.reviews.add("p", "batch", by, Addition(revision=revision, text=text, **fields)).criterion

    def close(self, by="ada", revision=None, **fields):
        revision = self.batch.review.revision if revision is None else revision
        return self.reviews.approve_batch("p", "batch", by, Approval(revision=revision, **fields))

    def history(self):
        return self.reviews.history("p", "batch", limit=2000)[0]
