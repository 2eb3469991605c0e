"""A patient's conditions and drugs against those a criterion names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from picoline.core.errors import InputError
from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.studied.patient.known_words import FILLER, PAST, SEVERITY, WORD, words_in
from picoline.studied.patient.logic import Finding, unknown
from picoline.studied.patient.records import Patient

_MALIGNANT = re.compile(r"cancer|malignan|carcinoma|sarcoma|leuka?emia|lymphoma|melanoma|myeloma")
# MeSH files these under a disease that a protocol would not mean to include them in.
_NOT_KINDS = re.compile(
    r"Prediabetic|Gestational|Pregnancy|Hypertension|Prehypertension|Ocular|in Situ|Precancerous|Experimental"
)
_NARROWING = SEVERITY | {
    "primary",
    "secondary",
    "reduced",
    "preserved",
    "stage",
    "end",
    "viral",
    "left",
    "right",
}
_AS_NOUN = {"pregnant": "pregnancy", "lactating": "breastfeeding", "lactation": "breastfeeding"}
_MAX_NAME_WORDS = 10


@dataclass(frozen=True)
class Term:
    words: tuple[str, ...]
    concept: Concept | None


@dataclass(frozen=True)
class _Fact:
    label: str
    term: Term
    past: bool


class History:
    def __init__(self, patient: Patient, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._members: dict[str, set[str]] = {}
        self._has = [self._fact(name, name) for name in [*patient.conditions, *patient.drugs]]
        self._lacks = [self._fact(name, f"without {name}") for name in patient.without]
        self.problems = {
            fact.label: None if fact.term.concept else "it is not a MeSH name, and no criterion has its words"
            for fact in [*self._has, *self._lacks]
        }
        for has in self._has:
            for lacks in self._lacks:
                if (lacks.past or not has.past) and self._is_a(has.term, lacks.term):
                    raise InputError(f'"{has.label}" and "{lacks.label}" contradict each other.')

    def term(self, text: str, abbreviations: Mapping[str, str]) -> Term | None:
        """What the whole of the text names, if MeSH or the patient's facts know it."""
        term = self._term(WORD.sub(lambda word: abbreviations.get(word[0], word[0]), text))
        plain = Term(tuple(word for word in term.words if word not in SEVERITY), None)
        given = {fact.term.words for fact in [*self._has, *self._lacks]}
        if term.concept or term.words in given or self._term(" ".join(plain.words)).concept:
            return term
        return None

    def against(self, term: Term, *, past: bool) -> Finding:
        name = " ".join(term.words)
        # "Prior malignancy" and "previous pregnancy" mean another than the present one.
        recurs = term.concept is not None and term.concept.is_under("C04", "G08", "E", "D")
        for fact in self._has:
            if (past == fact.past or (past and not recurs)) and self._is_a(fact.term, term):
                return Finding(True, f'The given "{fact.label}" counts as "{name}".', frozenset([fact.label]))
        plain = self._term(" ".join(word for word in term.words if word not in SEVERITY))
        absent = [fact for fact in self._lacks if self._is_a(term, fact.term) or self._is_a(plain, fact.term)]
        for fact in absent:
            if fact.past or not past:
                return Finding(
                    False, f'The given "{fact.label}" rules out "{name}".', frozenset([fact.label])
                )
        if absent:
            return unknown(f'"{name}" is absent now, but this asks about the past ("history of …").')
        return unknown(f'The facts do not settle "{name}".')

    def _fact(self, name: str, label: str) -> _Fact:
        return _Fact(label, self._term(PAST.sub(" ", name)), bool(PAST.search(name)))

    def _term(self, text: str) -> Term:
        words = [_AS_NOUN.get(word.lower(), word) for word in WORD.findall(text)]
        start = next((at for at, word in enumerate(words) if not _is_padding(word)), len(words))
        name = " ".join(words[start:])
        found = self._vocabulary.lookup(name) if 0 < len(words) - start <= _MAX_NAME_WORDS else []
        # A short form that nobody defined has too many meanings.
        sure = [
            c
            for c in found[:1]
            if len(name) > 3 and c.is_under("C", "D", "E", "F01.145.407.199", "F03", "G08")
        ]
        return Term(tuple(words_in(name)), sure[0] if sure else None)

    def _is_a(self, narrow: Term, broad: Term) -> bool:
        if narrow.words == broad.words:
            return bool(narrow.words)
        if not (narrow.concept and broad.concept) or _says_more(broad, narrow):
            return False
        if narrow.concept.id == broad.concept.id:
            return True
        if broad.concept.is_under("D"):
            # Chemical kinship is not a drug class.
            if broad.concept.id not in self._members:
                self._members[broad.concept.id] = {c.id for c in self._vocabulary.members(broad.concept)}
            return narrow.concept.id in self._members[broad.concept.id]
        if not (broad.concept.is_descriptor and narrow.concept.is_descriptor):
            return False
        return narrow.concept.is_under(*broad.concept.trees) and not _NOT_KINDS.search(narrow.concept.heading)


def _is_padding(word: str) -> bool:
    return word.lower() in FILLER - {
        "left",
        "ventricular",
        "blood",
        "urinary",
        "total",
        "serum",
        "plasma",
        "mean",
    }


def _says_more(broad: Term, narrow: Term) -> bool:
    """MeSH has narrower names as synonyms: "acute pancreatitis" for Pancreatitis, "cancer" for Neoplasms."""
    heading = set(words_in(broad.concept.heading)) if broad.concept else set()
    known = {*narrow.words, *words_in(narrow.concept.heading if narrow.concept else "")}
    if _MALIGNANT.search(" ".join(broad.words)) and not _MALIGNANT.search(" ".join(known)):
        return True
    extra = set(broad.words) - heading - known
    return bool(extra & _NARROWING or (extra and heading <= set(broad.words)))
