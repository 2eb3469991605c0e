"""Programs for developing and deploying Picoline. None of them ships with it."""
