"""Rules that read an English research question into the fields of a framework."""

from picoline.questions.fields import read_question, role_of
from picoline.questions.recommending import Recommendation, recommend

__all__ = ["Recommendation", "read_question", "recommend", "role_of"]
