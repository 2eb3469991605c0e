"""The research agent: a question in, PubMed's papers and a cited answer out."""
