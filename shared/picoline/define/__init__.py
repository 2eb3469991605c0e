"""A chat that turns a vague question into the fields of a framework."""
