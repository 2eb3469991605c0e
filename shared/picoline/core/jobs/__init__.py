"""Work that survives crashes and repeated messages."""
