"""Reads a request for literature by its cue words, with no model and no vocabulary."""
