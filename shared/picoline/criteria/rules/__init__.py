"""The rules engine: annotates criteria without a model. Its cue words are in cues.toml."""

from picoline.criteria.rules.annotator import RulesAnnotator, annotate_text

__all__ = ["RulesAnnotator", "annotate_text"]
