"""Which of the six categories a criterion belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import get_args

from picoline.criteria.records import Category, NumericThreshold
from picoline.criteria.rules.vocabulary import CUES
from picoline.language.cues import pattern

_VOCABULARY = {category: pattern(CUES.words(f"category.{category}")) for category in get_args(Category)}
_WEAK = pattern(CUES.words("weak"))
_BODY_SIZE = pattern(r"\b(?:BMI|body mass|weigh|height)")
_OPENING = 600
_HALF_WEIGHT_AT = 30


def find_category(text: str, thresholds: Sequence[NumericThreshold]) -> Category | None:
    """None when no word points to any category."""
    scores: dict[Category, float] = defaultdict(float)
    for category, cues in _VOCABULARY.items():
        for rank, match in enumerate(cues.finditer(text[:_OPENING]), start=1):
            weight = 0.1 if _WEAK.fullmatch(match.group()) else 1.0
            scores[category] += weight / (1 + match.start() / _HALF_WEIGHT_AT) / rank**0.5
    for threshold in thresholds[:1]:
        variable = threshold.variable or ""
        if variable == "Age" or _BODY_SIZE.search(variable):
            scores["demographics"] += 0.6
        elif threshold.unit in ("×ULN", "×LLN") or _VOCABULARY["lab_values"].search(variable):
            scores["lab_values"] += 0.6
    return max(scores, key=lambda category: scores[category], default=None)
