"""From a question's fields to a search strategy."""
