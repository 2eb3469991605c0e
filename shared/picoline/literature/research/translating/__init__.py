"""Abstracts in the reader's language, checked against the English."""
