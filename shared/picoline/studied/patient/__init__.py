"""Would this patient have been eligible? `records` is light to import, and `check` does the work."""
