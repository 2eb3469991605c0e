"""The one evaluator of criteria: true, false or unknown, for many people at once."""
