"""Finds, translates, cites and keeps the papers that answer a question."""
