"""Diffs of a project's batches, and reviews carried from one to the other."""

from dataclasses import dataclass

from picoline.criteria.review.carrying import Carried
from picoline.criteria.review.service import Reviews
from picoline.studied.amendments.changes import Comparison
from picoline.studied.amendments.records import Diff


@dataclass(frozen=True)
class Amendments:
    reviews: Reviews

    def diff(self, project_id: str, old_id: str, new_id: str) -> Diff:
        return self._compare(project_id, old_id, new_id).diff()

    def carry_reviews(self, project_id: str, old_id: str, new_id: str, by: str) -> Carried:
        untouched = self._compare(project_id, old_id, new_id).untouched()
        return self.reviews.carry_over(project_id, old_id, new_id, untouched, by)

    def _compare(self, project_id: str, old_id: str, new_id: str) -> Comparison:
        old, new = (self.reviews.extracted_batch(project_id, key) for key in (old_id, new_id))
        return Comparison(old, new)
