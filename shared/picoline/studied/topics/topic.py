"""A topic, and the places where a text names it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from picoline.core.errors import InputError
from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language import thesaurus
from picoline.language.abbreviations import defined_in, is_abbreviation, long_form
from picoline.language.folding import key
from picoline.language.tokens import WORD
from picoline.studied.topics.lexicon import Wording, cue, wording_of

Span = tuple[int, int]

LONGEST_TOPIC = 200
_MOST_NARROWER = 800
_WORDS_BETWEEN = 3


@dataclass
class Topic:
    text: str
    """As the user wrote it."""
    vocabulary: Vocabulary
    wordings: list[Wording] = field(default_factory=list)
    _concepts: set[str] = field(default_factory=set)
    _names: set[str] = field(default_factory=set)
    _beginnings: set[str] = field(default_factory=set)
    _short: set[str] = field(default_factory=set)
    _loose: list[frozenset[str]] = field(default_factory=list)
    _long_forms: dict[str, bool] = field(default_factory=dict)

    @classmethod
    def named(cls, text: str, vocabulary: Vocabulary) -> "Topic":
        if not WORD.search(text) or len(text) > LONGEST_TOPIC:
            raise InputError(f"A topic needs a word, and may have at most {LONGEST_TOPIC} characters.")
        topic = cls(text, vocabulary)
        whole = " ".join(text.split())
        for name in [whole] if topic._knows(whole) else re.split(r" or |, ", whole):
            topic._learn(name if topic._knows(name) else cue("framing").sub("", name).strip() or name)
        return topic

    def find(self, text: str, abbreviations: Mapping[str, str] | None = None) -> list[Span]:
        """Where the text names the topic or a kind of it: left to right, none overlapping."""
        spans = [*self._spelled_out(text), *self._abbreviated(text, abbreviations or {})]
        return _apart(self._meant(text, spans))

    def find_wider(self, text: str) -> list[Span]:
        """Where it names something that takes the topic in, as plain "diabetes" does type 2."""
        patterns = (each.wider for each in self.wordings if each.wider)
        return self._meant(text, [found.span() for wider in patterns for found in wider.finditer(text)])

    def _knows(self, name: str) -> bool:
        return bool(wording_of(name) or key(name) in thesaurus.entries() or self.vocabulary.lookup(name))

    def _learn(self, name: str) -> None:
        if not wording_of(name) and (long := long_form(name)):
            self._learn(long)
        for each in _cancer_by_site(name):
            self._add_name(each)
        concepts = self.vocabulary.lookup(name)[:1]
        entry = thesaurus.entries().get(key(name))
        other_names = [*(entry.names[:1] if entry else ()), *(concept.heading for concept in concepts)]
        if wording := next(filter(None, map(wording_of, [name, *other_names])), None):
            self.wordings.append(wording)
            self._short.update(wording.short)
            concepts = [each for heading in wording.headings for each in self.vocabulary.lookup(heading)[:1]]
        elif entry:
            for each in entry.searched_names:
                self._add_name(each)
        if entry and entry.is_drug_class:
            for member in (term for each in entry.with_included() for term in (*each.names, *each.further)):
                if not member.startswith(("@", "~")):
                    self._add_name(member)
        for concept in concepts:
            self._add_concept(concept)
        if not wording:
            self._add_name(name)
            if (
                not concepts
                and len(words := frozenset(map(key, WORD.findall(name))) - {"of", "the", "to", "in"}) > 1
            ):
                self._loose.append(words)

    def _add_concept(self, concept: Concept) -> None:
        below = [*self.vocabulary.narrower(concept), *self.vocabulary.members(concept)][:_MOST_NARROWER]
        for each in (concept, *below):
            self._concepts.add(each.id)
            for name in (each.heading, *self.vocabulary.entry_terms(each)):
                self._add_name(" ".join(reversed(name.split(", "))))
        for name in self.vocabulary.synonyms(concept):
            self._add_name(name)

    def _add_name(self, name: str) -> None:
        if is_abbreviation(name):
            self._short.add(name)
            return
        for spelling in {
            key(name),
            re.sub(r"\bnon ?", "non ", key(name)),
            " ".join(map(key, WORD.findall(name))),
        }:
            words = spelling.split()
            self._names.add(" ".join(words))
            self._beginnings.update(" ".join(words[:count]) for count in range(1, len(words) + 1))

    def _spelled_out(self, text: str) -> list[Span]:
        named = list(self._by_name(text))
        if named and self._concepts:
            named = [span for span in named if not self._inside_another_concept(text, span)]
        said = [found.span() for each in self.wordings if each.says for found in each.says.finditer(text)]
        return [*named, *said, *self._by_loose_words(text)]

    def _by_name(self, text: str) -> Iterator[Span]:
        words = _words(text) if self._names else ()
        for first, (name, start, end) in enumerate(words):
            following = first + 1
            while name in self._beginnings:
                if name in self._names:
                    yield start, end
                if following == len(words) or text[end : words[following][1]].strip(" -‐‑'’/"):
                    break
                name, end = f"{name} {words[following][0]}", words[following][2]
                following += 1

    def _by_loose_words(self, text: str) -> Iterator[Span]:
        """Words that MeSH does not know as a name may stand a little apart, in any order."""
        for wanted in self._loose:
            words = _words(text)
            for first, (word, start, _) in enumerate(words):
                near = words[first : first + len(wanted) + _WORDS_BETWEEN]
                if word in wanted and wanted <= {each[0] for each in near}:
                    yield start, max(each[2] for each in near if each[0] in wanted)

    def _inside_another_concept(self, text: str, span: Span) -> bool:
        offset = max(0, span[0] - 60)
        start, end = span[0] - offset, span[1] - offset
        return any(
            each.start <= start and end <= each.end and each.end - each.start > end - start
            for each in self.vocabulary.mentions(text[offset : span[1] + 60])
            if each.concept.id not in self._concepts
        )

    def _abbreviated(self, text: str, abbreviations: Mapping[str, str]) -> Iterator[Span]:
        inline = _defined_in(text)
        for found in _capitals(text):
            short = found[0] if found[0] in abbreviations else found[0].removesuffix("s")
            long = inline.get(short) or abbreviations.get(short) or long_form(short)
            known = short in self._short or found[0] in self._short
            # A protocol may give a common short form a meaning of its own: MI, motivational interviewing.
            redefined = long and len(short) == 2 and self.wordings and short != self.text
            if (known and not redefined) or (long and self._is_named_by(long)):
                yield found.span()

    def _is_named_by(self, long: str) -> bool:
        if long not in self._long_forms:
            spans = self._meant(long, self._spelled_out(long))
            self._long_forms[long] = any(cue("after_long_form").match(long, end) for _, end in spans)
        return self._long_forms[long]

    def _meant(self, text: str, spans: list[Span]) -> list[Span]:
        if not spans:
            return []
        other = bytearray(len(text))
        for found in (found for each in self.wordings if each.never for found in each.never.finditer(text)):
            other[found.start() : found.end()] = b"\1" * len(found[0])
        return [span for span in spans if not all(other[span[0] : span[1]]) and not _prefixed(text, span[0])]


def _cancer_by_site(name: str) -> list[str]:
    site = cue("cancer_of").match(name)
    kinds = ("cancer", "carcinoma", "adenocarcinoma")
    return (
        [form for kind in kinds for form in (f"{site[1]} {kind}", f"{kind} of the {site[1]}")] if site else []
    )


def _prefixed(text: str, start: int) -> bool:
    return bool(cue("opposite").search(text, max(0, start - 7), start)) and not cue("lacked").match(
        text, start
    )


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[tuple[str, int, int], ...]:
    return tuple((key(found[0]), *found.span()) for found in WORD.finditer(text))


@lru_cache(maxsize=1024)
def _capitals(text: str) -> tuple[re.Match[str], ...]:
    return tuple(found for found in WORD.finditer(text) if is_abbreviation(found[0]))


@lru_cache(maxsize=1024)
def _defined_in(text: str) -> dict[str, str]:
    return defined_in([text])


def _apart(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for start, end in sorted(spans):
        if kept and start < kept[-1][1]:
            kept[-1] = (kept[-1][0], max(end, kept[-1][1]))
        else:
            kept.append((start, end))
    return kept
