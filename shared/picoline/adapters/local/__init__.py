"""What stands in for the cloud on a laptop: SQLite files and a folder."""
