"""The rules engine: annotates criteria without a model. Its cue words are the TOML files in `data`."""

from picoline.criteria.rules.annotator import RulesAnnotator, annotate_text
from picoline.criteria.rules.numbers import numbers_in

__all__ = ["RulesAnnotator", "annotate_text", "numbers_in"]
