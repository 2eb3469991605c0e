"""The full-text port on SQLite's FTS5."""
