"""What a model may add to an extraction. Code checks everything it says against the source."""

from picoline.criteria.model_step.annotator import ModelAnnotator
from picoline.criteria.model_step.locating import Located, locate_sections
from picoline.criteria.model_step.summary import Summary, summarize

__all__ = ["Located", "ModelAnnotator", "Summary", "locate_sections", "summarize"]
