"""Every module here has a `routes = Routes()`, and is served without being listed anywhere.

All are imported at start, so a module imports heavy code only inside the handler that needs it.
"""
