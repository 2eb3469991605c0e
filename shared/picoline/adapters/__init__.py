"""Implementations of the ports. A vendor's SDK is imported only here."""
