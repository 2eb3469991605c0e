"""Picoline."""
