"""The formats that references are read from and written in."""
