"""A project's articles, each held once."""

from picoline.literature.library.service import Added, Change, Library
from picoline.literature.library.stored import Entry, Import

__all__ = ["Added", "Change", "Entry", "Import", "Library"]
