"""A project's articles, each held once."""
