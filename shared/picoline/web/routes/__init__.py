"""The JSON API. Each module has a `routes = Routes()`, and is imported by the first request for it."""
