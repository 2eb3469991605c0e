"""Picoline's cloud on one computer: the emulators and the three functions, on loopback."""
