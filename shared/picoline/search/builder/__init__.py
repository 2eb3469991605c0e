"""From a question's fields to a search strategy, and the strategy that a project keeps."""
