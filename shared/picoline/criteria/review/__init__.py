"""People's decisions about extracted criteria, kept beside a batch that never changes."""

from picoline.criteria.review.requests import Addition, Edit
from picoline.criteria.review.service import Reviews

__all__ = ["Addition", "Edit", "Reviews"]
