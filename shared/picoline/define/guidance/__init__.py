"""Advice on a question, whichever engine read it: MeSH headings, vague terms and what to say next."""
