"""Whether two differently worded criteria are one criterion."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

from picoline.studied.amendments.outline import Node

_WORD = re.compile(r"[^\W\d_][^\W_]*|\d+(?:\.\d+)?")
_FILLER = re.compile(
    r"an?|the|of|or|and|to|in|on|at|by|for|from|with|without|within|as|is|are|be|been|ha[sd]|have|having|"
    r"who|that|which|any|all|no|not|non|must|should|will|may|if|than|more|less|greater|equal|least|most|"
    r"patients?|subjects?|participants?|history|known|current(?:ly)?|active|prior|previous(?:ly)?|before|"
    r"after|during|study|trial|screening|days?|weeks?|months?|years?|use|other|following|significant|"
    r"clinically|disease|evidence|presence|eg|ie|[^\W\d_]"
)
_UNIT = re.compile(r"[mμµ]?(?:g|mol|l)|dl|kg|min|mmhg|mm\d|m\d|iu|uln")
_STEM = 6
_SLIGHT, _SOME = 0.15, 0.3


@dataclass(frozen=True)
class Terms:
    """Words by how much they tell criteria apart. Numbers weigh little, as amendments change them."""

    weights: dict[str, float]
    total: float

    @classmethod
    def of(cls, text: str) -> Self:
        weights: dict[str, float] = {}
        for word in _WORD.findall(text.lower()):
            if word[0].isdigit() or _UNIT.fullmatch(word):
                weights[word] = _SOME
            elif _FILLER.fullmatch(word):
                weights[word] = _SLIGHT
            else:
                weights[word.replace("ae", "e").removesuffix("s")[:_STEM]] = 1.0
        return cls(weights, sum(weights.values()))

    def overlap(self, other: "Terms") -> tuple[float, float]:
        """The share that is common: of both together, and of the shorter one."""
        shared = sum(self.weights[term] for term in sorted(self.weights.keys() & other.weights.keys()))
        if not shared:
            return 0.0, 0.0
        return 2 * shared / (self.total + other.total), shared / max(min(self.total, other.total), 1.0)


@dataclass(frozen=True)
class Profile:
    own: Terms
    lead: Terms
    """Without a closing note, which is often longer than the criterion."""
    family: Terms
    tokens: frozenset[str]

    @classmethod
    def of(cls, node: Node) -> Self:
        text = node.criterion.text
        own = Terms.of(text)
        lead = re.split(r" Notes?:", text, maxsplit=1, flags=re.IGNORECASE)[0]
        below = " ".join(child.criterion.text for child in node.children)
        family = Terms.of(f"{text} {below}") if below else own
        return cls(own, own if lead == text else Terms.of(lead), family, frozenset(node.wording.keys))


def likeness(old: Profile, new: Profile, *, in_place: bool, paraphrased: bool) -> float:
    """From 0, for different criteria, to 1."""
    overlaps = [old.own.overlap(new.own), old.lead.overlap(new.lead), old.family.overlap(new.family)]
    common, contained = map(max, zip(*overlaps, strict=True))
    if paraphrased:
        related = common >= 0.4 or (contained >= 0.6 and common >= 0.15)
    else:
        related = common >= 0.55 or (in_place and (common >= 0.45 or contained >= 0.85))
    return (common + overlaps[0][0] + overlaps[2][0]) / 3 if related else 0.0


def one_word_apart(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Too little may be left of a short criterion to weigh."""
    if len(old) == len(new) == 1:
        return SequenceMatcher(None, old[0][:40], new[0][:40]).ratio() >= 0.7
    shorter, longer = sorted((old, new), key=len)
    start = next((n for n, key in enumerate(shorter) if key != longer[n]), len(shorter))
    if len(longer) == len(shorter):
        return shorter[start + 1 :] == longer[start + 1 :]
    return bool(shorter) and shorter[start:] == longer[start + 1 :]
