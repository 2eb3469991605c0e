"""PubMed queries, run on a project's own articles and ranked."""
