"""A systematic reviewer's searches: full runs, checks on a strategy, citation searching and the log."""

FULL_SEARCH = "full_search"
"""The task of a search's jobs."""
