"""A translated word or term, with what the grammar needs to know about it."""

from dataclasses import dataclass

from picoline.terms.hebrew.lexicon import Node


@dataclass(slots=True)
class Unit:
    start: int
    end: int
    english: str | None
    role: str
    """A role of the lexicon, or prefix, foreign, number, punctuation or unknown."""
    key: str = ""
    """A prefix's letter, as the glossary writes it: "ל-"."""
    definite: bool = False
    plural: bool = False
    node: Node | None = None
