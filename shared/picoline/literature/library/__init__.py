"""A project's articles, each held once: their files, and search by words and by meaning."""
