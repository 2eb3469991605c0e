"""Hebrew medical wording into English."""

from picoline.terms.hebrew.translator import HebrewTranslator

__all__ = ["HebrewTranslator"]
