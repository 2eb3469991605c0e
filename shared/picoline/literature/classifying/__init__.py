"""Reads a request for literature by its cue words, with no model and no vocabulary."""

from picoline.literature.classifying.request import Request, classify_research_query, read_request

__all__ = ["Request", "classify_research_query", "read_request"]
