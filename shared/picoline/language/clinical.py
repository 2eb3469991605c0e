"""What words name, and what follows from what, as a clinician means them."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import NamedTuple

from picoline.language.abbreviations import is_abbreviation
from picoline.language.clinical_thesaurus import Entry, stem, stems, thesaurus
from picoline.language.concepts import OURS, Concepts, Kind, Mention, Term
from picoline.language.folding import DASHES
from picoline.language.tokens import WORD

_WORD = re.compile(rf"({WORD.pattern})(?:['’]s\b)?")
_WITHIN_A_NAME = re.compile(
    rf"[/\u00ad{DASHES}]|['’]?[^\S\n]{{1,3}}|, (?=[Tt]ype (?:[12]|II?)\b(?! [Dd]iab))"
)
_MOST_WORDS = 8
_MOST_WORDS_VARIED = 5
_NONE: Mapping[str, str] = MappingProxyType({})
_KEPT = 5_000
_KINDS: tuple[Kind, ...] = ("condition", "drug", "procedure")


class Sign(NamedTuple):
    """The values of a measure that go with a condition: from `low`, and below `high`."""

    measure: str
    low: float | None = None
    high: float | None = None
    unit: str | None = None
    defines: bool = False
    """The condition is these values. Otherwise a limit on the measure only bears on it."""


class Clinical:
    def __init__(self, concepts: Concepts) -> None:
        self._concepts = concepts
        self._term = lru_cache(_KEPT)(self._term_of)
        self._in_mesh = lru_cache(_KEPT)(concepts.named)
        self._implied = lru_cache(_KEPT)(self._all_implied)
        self._denied = lru_cache(_KEPT)(self._all_denied)
        self._listed_above = lru_cache(_KEPT)(self._all_listed_above)

    def get(self, term_id: str) -> Term | None:
        if term_id.startswith(OURS) and (term := self.named(term_id.removeprefix(OURS))):
            return term
        return self._meant(self._concepts.get(term_id))

    def named(self, name: str) -> Term | None:
        """What the whole of a name stands for."""
        name, words = name.strip(), stems(name)
        if "".join(words) in self._nothing:
            return None
        listed = self._listed(name, words)
        return (
            listed
            or self._meant(self._in_mesh(name))
            or self._varied(words)
            or self._listed(name.upper(), [])
        )

    def find(self, text: str, abbreviations: Mapping[str, str] = _NONE) -> list[Mention]:
        """The longest names, left to right, none overlapping. `abbreviations` win over usual meanings."""
        meanings = self._meanings(text, abbreviations)
        found, reached = [], 0
        for start, end in sorted(meanings, key=lambda span: (span[0], -span[1])):
            if start >= reached:
                reached = end
                if term := meanings[start, end]:
                    found.append(Mention(start, end, term))
        return found

    def implies(self, term: Term, wider: Term) -> bool:
        """Whoever has or takes `term` surely has or takes `wider`. False also where it is just not known."""
        return wider in self._implied(term)

    def is_event(self, term: Term) -> bool:
        """It happens at a moment, so that having had it says nothing of when."""
        return self._is_among(term, "events") and not self._is_among(term, "lasting")

    def is_ongoing(self, term: Term) -> bool:
        """It is taken, done or gone through for a while, and then stops."""
        return (term.kind == "drug" or self._is_among(term, "ongoing")) and not self.is_event(term)

    def signs(self, term: Term, *, inherited: bool = True) -> list[Sign]:
        """Its own, and for other measures those of what it implies, which never define it."""
        implied = {each.name for each in (self._implied(term) if inherited else [term])}
        found: dict[str, Sign] = {}
        for name, rows in thesaurus().lists["signs"].items():
            for row in rows if name in implied else ():
                sign = Sign(**row)
                found.setdefault(sign.measure, sign if name == term.name else sign._replace(defines=False))
        return list(found.values())

    def nearest(self, name: str) -> str | None:
        """The known name that a misspelt one most likely means. To suggest, never to assume."""
        name = " ".join(name.lower().split())
        if not 4 < len(name) < 60:
            return None
        known = (each for each in self._spellings if each[0] == name[0] and abs(len(each) - len(name)) < 4)
        return next(filter(self.named, difflib.get_close_matches(name, known, cutoff=0.85)), None)

    def _meanings(self, text: str, abbreviations: Mapping[str, str]) -> dict[tuple[int, int], Term | None]:
        """None for a span that hides the names inside it, as "nursing home" does."""
        meanings = {
            (start, end): self._meant(term)
            for start, end, term in self._concepts.find(text, abbreviations)
            if term.kind != "group"
        }
        for start, end, words in _phrases(text):
            written = text[start:end]
            if long := abbreviations.get(written) or abbreviations.get(written.removesuffix("s")):
                meanings[start, end] = self.named(long)
            elif "".join(words) in self._nothing:
                meanings[start, end] = None
            elif term := self._listed(written, words) or meanings.get((start, end)) or self._varied(words):
                meanings[start, end] = term
        return meanings

    def _listed(self, written: str, words: list[str]) -> Term | None:
        short = thesaurus().short
        entry = short.get(written) or short.get(written.removesuffix("s"))
        entry = entry or thesaurus().exact.get("".join(words))
        return self._term(entry) if entry else None

    def _varied(self, words: list[str]) -> Term | None:
        """By rule: in another order, with other words for the same, or with a word that adds nothing."""
        if not 1 < len(words) <= _MOST_WORDS_VARIED:
            return None
        *front, last = words = _in_usual_order(words, self._heads)
        if entry := thesaurus().loose.get(thesaurus().loosely(words)):
            return self._term(entry)
        if not self._joining.isdisjoint(front):
            return None
        for head in self._heads.get(last, ()):
            if term := self._meant(self._in_mesh(" ".join([*front, head]))):
                return term
        if last in self._drug_words or last == "infection":
            term = self._listed("", front) or self._meant(self._in_mesh(" ".join(front)))
            if term and (term.kind == "drug" if last != "infection" else self._is_among(term, "infections")):
                return term
        return None

    def _meant(self, term: Term | None) -> Term | None:
        """What a clinician means by a term of `Concepts`, if anything."""
        if not term or (name := "".join(stems(term.name))) in self._nothing:
            return None
        if entry := thesaurus().exact.get(name):
            return self._term(entry)
        if not (concept := term.concept):
            return term
        branches = thesaurus().lists["branches"]
        if concept.is_under(*branches["germs"]):
            return self._meant(self._in_mesh(f"{term.name} infection"))
        if concept.is_under(*branches["of_the_body"]) and not self._is_medicine(term):
            return None
        return next((replace(term, kind=k) for k in _KINDS if concept.is_under(*branches[k])), None)

    def _is_medicine(self, term: Term) -> bool:
        concept = term.concept
        return bool(concept and (term.name.endswith("mab") or self._concepts.vocabulary.actions(concept)))

    def _term_of(self, entry: Entry) -> Term:
        known = None if entry.is_ours else self._in_mesh(entry.name)
        if known and (known.kind == "drug" or known.name == entry.name):
            return replace(known, kind=entry.kind)
        return Term(OURS + entry.name, entry.name, entry.kind)

    def _is_among(self, term: Term, listed: str) -> bool:
        return any(each.name in thesaurus().lists[listed] for each in self._implied(term))

    def _all_implied(self, term: Term) -> frozenset[Term]:
        """A liver adenoma is no cancer, and so it is not a liver cancer either."""
        denied = self._denied(term)
        barred = {
            each
            for each in (self._reach(term) if denied else ())
            if each in denied or not denied.isdisjoint(self._reach(each) - self._denied(each))
        }
        return frozenset(self._reach(term, frozenset(barred)))

    def _all_denied(self, term: Term) -> frozenset[Term]:
        """What MeSH files it under wrongly. A member that is listed outranks an exception above it."""
        reached = {each.name: each for each in self._reach(term)}
        return frozenset(
            wider
            for name, wider in reached.items()
            if (entry := thesaurus().entries.get(name.lower()))
            for other in filter(None, map(reached.get, entry.marked("-")))
            if {reached.get(member) for member in entry.members} <= {None, *self._reach(other)}
        )

    def _reach(self, term: Term, barred: frozenset[Term] = frozenset()) -> set[Term]:
        found, waiting = {term}, [term]
        while waiting:
            above = {waiting[-1], *self._filed_above(waiting.pop())} - barred
            listed = {wider for each in above for wider in self._listed_above(each)} - barred
            waiting += listed - found
            found |= above | listed
        return found

    def _filed_above(self, term: Term) -> Iterator[Term]:
        for filed in self._concepts.wider(term):
            entry = thesaurus().exact.get("".join(stems(filed.name)))
            if entry and "only" in entry.relatives:
                continue
            # MeSH files by chemistry, but who takes oxycodone does not take codeine.
            is_one_drug = (
                not (entry and entry.relatives) and filed.kind == "drug" and self._is_medicine(filed)
            )
            if not is_one_drug or filed.name.lower() in term.name.lower().split():
                yield self._term(entry) if entry else filed

    def _all_listed_above(self, term: Term) -> list[Term]:
        names = [term.name]
        if term.kind == "drug" and term.concept:
            vocabulary = self._concepts.vocabulary
            names += [*vocabulary.entry_terms(term.concept), *vocabulary.synonyms(term.concept)]
        wider = (each for name in names for each in thesaurus().wider.get(name.lower(), ()))
        return [found for name in wider if (found := self._listed(name, stems(name)) or self._in_mesh(name))]

    @cached_property
    def _nothing(self) -> frozenset[str]:
        return thesaurus().words("nothing")

    @cached_property
    def _joining(self) -> frozenset[str]:
        return thesaurus().words("joining")

    @cached_property
    def _drug_words(self) -> frozenset[str]:
        return thesaurus().words("drug_words")

    @cached_property
    def _heads(self) -> dict[str, list[str]]:
        """Each word that can end a name, with those that MeSH would have in its place."""
        in_mesh = thesaurus().lists["heads"]
        return {
            stem(word): in_mesh[row[0]]
            for row in thesaurus().lists["same_words"]
            if row[0] in in_mesh
            for word in row
        }

    @cached_property
    def _spellings(self) -> set[str]:
        entries = thesaurus().exact.values()
        ours = {
            name.lower() for each in entries for name in (each.name, *each.names) if not is_abbreviation(name)
        }
        return ours | set(self._concepts.vocabulary.one_word_names())


def _phrases(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """The span and stems of each run of a few words that no punctuation parts."""
    starts: list[int] = []
    words: list[str] = []
    end = 0
    for word in _WORD.finditer(text):
        gap = _WITHIN_A_NAME.match(text, end)
        kept = 1 - _MOST_WORDS if gap and gap.end() == word.start() else len(words)
        starts, words = [*starts[kept:], word.start()], [*words[kept:], stem(word[1])]
        end = word.end()
        yield from ((start, end, words[at:]) for at, start in enumerate(starts) if words[at] != "a")


def _in_usual_order(words: list[str], heads: Mapping[str, object]) -> list[str]:
    match words:
        case [head, "of", "the", *site] | [head, "of", *site] if head in heads and site:
            return [*site, head]
        case [*name, "type", number] if name:
            return ["type", number, *name]
    return words
