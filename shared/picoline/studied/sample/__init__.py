"""A fictional project that gives every step something to show, with no network."""
