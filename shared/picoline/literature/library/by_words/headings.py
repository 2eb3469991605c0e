"""MeSH as PubMed uses it: explosion, and the mapping of untagged text."""

from collections.abc import Iterable, Iterator

from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.literature.library.by_words.entries import tag
from picoline.search.syntax.names import SUBHEADING_CODES
from picoline.search.syntax.tree import Field, Heading, Node, Term, all_of, any_of, words_of

_NARROWER_SUBHEADINGS = {
    "ae": "po to", "an": "bl cf ip ur", "ah": "bs cy em ir", "ch": "ag aa ai cs", "co": "sc", "cy": "pa ul",
    "di": "dg", "em": "ab", "ep": "eh mo", "et": "ci co cn em ge im mi ps tm", "me": "bi bl cf df en pk ur",
    "mi": "vi", "og": "ec lj st sd td", "pd": "ad ae ag ai pk", "ph": "ge gd im me pp", "sn": "ep sd",
    "su": "tr", "tu": "ad ae po", "th": "dh dt nu pc rt rh su",
}  # fmt: skip
_STOP_WORDS = (
    "a about after an and are as at be been between but by can did do does during for from had has have how"
    " in into is it its no not of on or than that the their there these this those to was were what when"
    " which who with without"
)
STOP_WORDS = frozenset(_STOP_WORDS.split())
_ALL = frozenset({Field.ALL})


def subheading_codes(names: Iterable[str], *, explode: bool = True) -> list[str]:
    codes = [SUBHEADING_CODES.get(name, name) for name in names]
    for code in codes if explode else ():
        codes.extend(_NARROWER_SUBHEADINGS.get(code, "").split())
    return list(dict.fromkeys(codes))


def heading_tags(heading: Heading, vocabulary: Vocabulary) -> list[str]:
    names = exploded(heading.name, vocabulary, explode=heading.explode)
    kind = "majr" if heading.major else "mh"
    if codes := subheading_codes(heading.subheadings, explode=heading.explode):
        return [tag(kind, name, code) for name in names for code in codes]
    return [tag(kind, name) for name in names]


def exploded(name: str, vocabulary: Vocabulary, *, explode: bool = True) -> list[str]:
    """The name as written, the heading that it stands for, and those below."""
    concepts = [concept for concept in vocabulary.lookup(name) if concept.is_descriptor][:1]
    if concepts and explode:
        concepts += vocabulary.narrower(concepts[0])
    return list(dict.fromkeys([name, *(concept.heading for concept in concepts)]))


def mapped(term: Term, vocabulary: Vocabulary) -> Node:
    """Each MeSH name is its heading or its words, and all the rest must be there too."""
    if term.truncated:
        return all_of(_each_word(term.words) or [Term(term.words, _ALL)])
    if len(term.words) <= 100 and all(word.isascii() and word.isdigit() for word in term.words):
        pmids = (Term((word,), frozenset({Field.PMID})) for word in term.words)
        return any_of([*pmids, all_of(_each_word(term.words))])
    if whole := vocabulary.lookup(term.text):
        return _concept(whole[0], term.words)
    return all_of(list(_parts(term.text, vocabulary)) or [Term(term.words, _ALL)])


def _parts(text: str, vocabulary: Vocabulary) -> Iterator[Node]:
    done = 0
    for mention in vocabulary.mentions(text):
        yield from _each_word(words_of(text[done : mention.start]))
        yield _concept(mention.concept, words_of(text[mention.start : mention.end]))
        done = mention.end
    yield from _each_word(words_of(text[done:]))


def _concept(concept: Concept, typed: tuple[str, ...]) -> Node:
    name = words_of(concept.heading)
    indexed = Heading(concept.heading) if concept.is_descriptor else Term(name, frozenset({Field.SUBSTANCE}))
    return any_of([indexed, *(all_of(_each_word(words) or [Term(words, _ALL)]) for words in (name, typed))])


def _each_word(words: Iterable[str]) -> list[Node]:
    """A lone letter or number stays with the word before it, as in "vitamin D" and "type 2"."""
    phrases: list[tuple[str, ...]] = []
    for word in words:
        if phrases and len(word) == 1 and word != "a":
            phrases[-1] += (word,)
        elif word.lower() not in STOP_WORDS or word.isupper():
            phrases.append((word,))
    return [Term(phrase, _ALL) for phrase in phrases]
