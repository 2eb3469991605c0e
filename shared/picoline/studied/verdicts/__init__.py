"""What each trial says about each topic: required, excluded, restricted, allowed or not stated."""

from picoline.studied.verdicts.table import compare

__all__ = ["compare"]
