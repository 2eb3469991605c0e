"""Advice on a question, whichever engine read it: MeSH headings, vague terms and what to say next."""

from picoline.define.guidance.headings import MeshSuggestion, mesh_suggestions
from picoline.define.guidance.prompts import suggested_prompts
from picoline.define.guidance.vagueness import vague_terms

__all__ = ["MeshSuggestion", "mesh_suggestions", "suggested_prompts", "vague_terms"]
