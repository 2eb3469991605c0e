"""Everything to search for one concept: its headings, and the words that authors use for it."""

import re
from dataclasses import dataclass, field

from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.abbreviations import is_abbreviation
from picoline.language.folding import key
from picoline.language.thesaurus import Entry, family_of
from picoline.search.builder.field_terms import Unit, is_weak
from picoline.search.builder.spelling import adjectives, spellings

_READABLE = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[ -][A-Za-z0-9]+){0,4}")
_CODE = re.compile(r"\d{3}|\b\d+-\w+yl|\b(?:protein|human|NOS|and|or|not)$|\b(?:and|or|not)\b")
_MAKERS_CODE = re.compile(r"[A-Za-z]{2,4}[ -]?\d{3,7}")
_ADJECTIVE = re.compile(r"(?:ic|al|ar|ary|ory|ive|ous|ent|ed|ing)$")
_MOST_ENTRY_TERMS, _MOST_SYNONYMS, _MOST_NARROWER, _MOST_MEMBERS = 8, 3, 20, 25
_MOST_WHEN_PRECISE = 3


@dataclass
class Expansion:
    concepts: list[Concept] = field(default_factory=list)
    phrases: list[str] = field(default_factory=list)
    """For title and abstract. A final * truncates."""
    together: list[list[str]] = field(default_factory=list)
    """The name's words in any order: one spelling from each list."""


class Expander:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def sensitive(self, unit: Unit) -> Expansion:
        found = Expansion(phrases=self._own(unit))
        if unit.concept:
            self._add_concept(found, unit.concept)
        for entry in unit.entry.with_included() if unit.entry else ():
            self._add_entry(found, entry)
        if " " not in unit.text and unit.kind in ("condition", "anatomy", "word"):
            found.phrases += _word_forms(unit.text) if unit.kind != "condition" else adjectives(unit.text)
        found.together = self._loosened(unit.text, unit.kind)
        if not found.together and unit.concept and unit.kind == "condition":
            found.together = self._loosened(_in_order(unit.concept.heading), unit.kind)
        if len(found.together) == 1:
            found.phrases += found.together.pop()
        found.phrases = _uncovered(found.phrases, found.together)
        return found

    def precise(self, unit: Unit) -> Expansion:
        named = (
            [] if is_abbreviation(unit.text) or " " not in unit.text else self._vocabulary.lookup(unit.text)
        )
        concepts = [unit.concept] if unit.concept else (named or self._headings(unit.entry))[:1]
        names = unit.entry.searched_names if unit.entry else [_in_order(c.heading) for c in concepts]
        phrases = [
            form for name in names[:_MOST_WHEN_PRECISE] if _is_readable(name) for form in spellings(name)
        ]
        return Expansion(concepts, _uncovered(self._own(unit) + phrases, []))

    def _own(self, unit: Unit) -> list[str]:
        every = unit.entry.names if unit.entry else ()
        names = [name for name in every if key(name) == key(unit.text)]
        is_only_a_label = all(name.startswith("~") for name in every)
        if names and (is_only_a_label or (names[0].startswith("~") and names[0].isupper())):
            return []
        if names and not names[0].startswith("~"):
            return spellings(names[0]) + ([unit.text] if is_abbreviation(unit.text) else [])
        is_drug = bool(unit.concept and unit.concept.is_under("D")) and not unit.text.endswith("s")
        return spellings(unit.text, truncate=not is_drug or " " in unit.text) + (
            [f"{unit.text.lower()}*"] if is_drug and len(unit.text) > 5 and unit.text.isalpha() else []
        )

    def _add_concept(self, found: Expansion, concept: Concept) -> None:
        vocabulary = self._vocabulary
        is_drug = concept.is_under("D")
        found.concepts.append(concept)
        below = [] if concept.is_under("A") else vocabulary.narrower(concept, depth=None if is_drug else 2)
        synonyms = [name for name in vocabulary.synonyms(concept) if " " in name or not concept.is_descriptor]
        if is_drug and not concept.is_descriptor:
            # Early trials know a new drug only by its maker's code.
            found.phrases += [
                name for name in vocabulary.entry_terms(concept) + synonyms if _MAKERS_CODE.fullmatch(name)
            ][:4]
        for names, most in (
            ([concept.heading], 1),
            (vocabulary.entry_terms(concept), _MOST_ENTRY_TERMS),
            (synonyms, _MOST_SYNONYMS),
            ([each.heading for each in below], _MOST_MEMBERS if is_drug else _MOST_NARROWER),
            ([each.heading for each in vocabulary.members(concept)] if is_drug else [], _MOST_MEMBERS),
        ):
            added = 0
            for name in filter(_is_readable, map(_in_order, names)):
                forms = spellings(name, truncate=not is_drug or " " in name or name.endswith("s"))
                if not all(_is_covered(form, found.phrases) for form in forms):
                    found.phrases += forms
                    if (added := added + 1) == most:
                        break

    def _add_entry(self, found: Expansion, entry: Entry) -> None:
        found.concepts += self._headings(entry)
        found.phrases += [form for name in entry.searched_names for form in spellings(name)]
        if entry.is_drug_class:
            found.phrases += [
                f"{name}s" for name in entry.searched_names if name.isupper() and name.isalpha()
            ]
        for term in entry.further:
            if not term.startswith("@"):
                found.phrases += spellings(term, truncate=not entry.is_drug_class)

    def _headings(self, entry: Entry | None) -> list[Concept]:
        """Only those that the installed MeSH has, under the name it has for them."""
        headings = entry.headings if entry else ()
        return [concept for heading in headings for concept in self._vocabulary.lookup(heading)[:1]]

    def _loosened(self, name: str, kind: str) -> list[list[str]]:
        """Authors write "retinopathy in diabetes" as readily as "diabetic retinopathy"."""
        words = name.split()
        strong = [word for word in words if not is_weak(word)]
        is_lettered = any(len(word) < 3 and word.lower() not in ("of", "in", "to") for word in words)
        if len(words) == 1 or is_lettered or not strong or kind == "group":
            return []
        if len(strong) == 1:
            alone = self._vocabulary.lookup(strong[0])
            is_name = alone[0].is_under("C", "D", "F03") if alone else kind == "condition"
            if not is_name or (not alone and _ADJECTIVE.search(strong[0].lower())):
                return []
            return [spellings(strong[0])]
        return [_word_forms(word) for word in _most_telling(strong)]


def _most_telling(words: list[str]) -> list[str]:
    """The last word, and the site or the longest word before it: each further demand loses papers."""
    *before, last = words
    sites = [word for word in before if (family := family_of(word)) and family.is_site]
    return [sites[0] if sites else max(before, key=len), last]


def _word_forms(word: str) -> list[str]:
    family = family_of(word)
    return _uncovered([*spellings(word), *adjectives(word), *(family.forms if family else ())], [])


def _in_order(name: str) -> str:
    """ "Arthritis, Rheumatoid" as an author would write it."""
    parts = name.replace("'s", "").split(", ")
    return " ".join(reversed(parts))


def _is_readable(name: str) -> bool:
    """Leaves out formulae, laboratory codes, and abbreviations short enough to mean other things."""
    is_risky = len(name) < (4 if is_abbreviation(name) else 5) or all(map(is_weak, name.split()))
    return len(name) <= 45 and bool(_READABLE.fullmatch(name)) and not _CODE.search(name) and not is_risky


def _spaced(phrase: str) -> str:
    return f" {phrase.lower().replace('-', ' ')} "


def _is_covered(phrase: str, others: list[str]) -> bool:
    """Whether every text with this phrase also has one of the others."""
    spaced = _spaced(phrase)
    return any(_spaced(other).removesuffix("* ") in spaced for other in others)


def _uncovered(phrases: list[str], together: list[list[str]]) -> list[str]:
    distinct = list({_spaced(phrase): phrase for phrase in phrases}.values())
    return [
        phrase
        for place, phrase in enumerate(distinct)
        if not _is_covered(phrase, distinct[:place] + distinct[place + 1 :])
        and not (place and together and all(_is_covered(phrase, word) for word in together))
    ]
