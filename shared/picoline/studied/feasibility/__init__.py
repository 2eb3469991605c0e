"""How many of a list of patients each trial would admit. The rows are never stored or logged."""
