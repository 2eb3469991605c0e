"""Finding a document's eligibility section and cutting it into items, from the page port alone."""

from picoline.criteria.structure.finding import cut_criteria
from picoline.criteria.structure.items import cut_sections
from picoline.criteria.structure.pages import body_lines
from picoline.criteria.structure.sections import Cut, Section

__all__ = ["Cut", "Section", "body_lines", "cut_criteria", "cut_sections"]
