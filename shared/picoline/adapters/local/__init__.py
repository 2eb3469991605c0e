"""What stands in for the cloud on a laptop: SQLite files, a folder and its own tokens."""
