"""A protocol goes in; inclusion and exclusion criteria come out, for review."""
