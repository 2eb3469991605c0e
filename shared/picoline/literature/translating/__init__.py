"""Abstracts in the reader's language, checked against the English."""

from picoline.literature.translating.translator import AbstractTranslator

__all__ = ["AbstractTranslator"]
