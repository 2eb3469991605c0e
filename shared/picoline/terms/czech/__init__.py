"""Czech medical wording into English: a glossary, spelling rules and a little grammar."""

from picoline.terms.czech.detection import looks_czech
from picoline.terms.czech.translator import CzechTranslator

__all__ = ["CzechTranslator", "looks_czech"]
