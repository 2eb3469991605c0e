"""One query tree, read from PubMed or Ovid text and printed for four databases."""
