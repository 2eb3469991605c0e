"""Finding a project's articles by what they mean, rather than by their words."""

EMBED = "embed"
"""The job that works through the articles that have no vector yet."""
MAX_QUESTION_LENGTH = 2_000
