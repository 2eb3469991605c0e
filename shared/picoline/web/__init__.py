"""The HTTP way in: parse, call one service, reply."""
