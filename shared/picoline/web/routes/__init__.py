"""Every module here has a `routes = Routes()`, and is served without being listed anywhere.

A module is imported by the first request for one of its paths.
"""
