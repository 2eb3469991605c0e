"""Puts Czech and Hebrew medical wording into English, with no model."""
