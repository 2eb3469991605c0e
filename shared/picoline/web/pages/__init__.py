"""The workbench. Pages only read; their forms write through the API."""
