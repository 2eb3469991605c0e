"""Search strategies: their syntax, the builder, and the one that a project keeps."""
