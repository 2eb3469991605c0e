"""What a heading says about whom its criteria are for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from picoline.criteria.records import CriteriaType
from picoline.studied.amendments.tokens import Wording

_NUMBERING = re.compile(
    r"^(?:section )?(?:[A-Z]?\.?\d+(?:\.\d+)*[.):]?|[A-Z][.)]|[IVX]+[.)])\s+", re.IGNORECASE
)
_GENERIC = re.compile(
    r"(?:in|ex)clusions?|criteri(?:a|on)|eligib\w+|key|main|major|principal|the|of|for|to|in|be|is|are|if|"
    r"they|who|must|should|will|meets?|following|subjects?|patients?|participants?|study|trial|and|apply|"
    r"(?:in|ex)cluded|from|this|only|[^\w<>≤≥=+]"
)
_TOPIC = re.compile(
    r"general|other|additional|medical|conditions?|history|laboratory|labs?|medications?|therap\w+|prior|"
    r"concomitant|concurrent|treatments?|diagnostic|assessments?|age|sex|weight|type|disease|characteristics|"
    r"informed|consent|\w*related|clinical|experience|renal|cardiovascular|metabolic|gastrointestinal|safety"
)
_COHORT = re.compile(
    r"(?:cohort|arm|part|phase|(?:sub)?group|stage|period|adult|adolescent|infant|(?:fe)?male|donor|"
    r"recipient|control|volunteer|caregiver)s?|substudy|stratum|extension|expansion|escalation|healthy|"
    r"children|pa?ediatric|(?:wo)?men|with|without|no|not|any|all|one|two|either|\d.*"
)


@dataclass(frozen=True)
class Heading:
    words: tuple[str, ...]
    """Without its number and the words that any such heading has."""
    names_cohort: bool
    is_topic: bool
    """It only sorts criteria by subject, as "Laboratory" does."""

    def differs_from(self, other: "Heading") -> bool:
        if self.words == other.words:
            return False
        if self.names_cohort or other.names_cohort:
            return self._without_topics() != other._without_topics()
        return all(heading.words and not heading.is_topic for heading in (self, other))

    def _without_topics(self) -> list[str]:
        return [word for word in self.words if not _TOPIC.fullmatch(word)]


@lru_cache(maxsize=256)
def heading_of(section: str | None, criteria_type: CriteriaType) -> Heading:
    implied = "all" if criteria_type == "inclusion" else "any"
    words: list[str] = []
    for part in (section or "").split(" > "):
        # "Cohort A" and "Part I" keep their letter; "a" as an article is rare in a heading.
        keys = Wording.of(_NUMBERING.sub("", part)).keys
        words += [key for key in keys if key != implied and not _GENERIC.fullmatch(key)]
    is_topic = bool(words) and all(map(_TOPIC.fullmatch, words))
    return Heading(tuple(words), any(map(_COHORT.fullmatch, words)), is_topic)
