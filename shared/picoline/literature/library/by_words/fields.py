"""Where each of PubMed's fields is found in a stored record, with MeSH exploded and untagged text mapped."""

from collections.abc import Iterable, Iterator

from picoline.core.messages import _
from picoline.core.ports.fulltext import Column
from picoline.core.ports.vocabulary import Concept, Vocabulary
from picoline.language.cues import tables
from picoline.literature.library.by_words.entries import doi_tag, tag
from picoline.search.syntax.names import RENAMED_TYPES, subheading_codes
from picoline.search.syntax.tree import Field, Heading, Node, Term, all_of, any_of, words_of

_PUBMED = tables(__file__, "pubmed.toml")
STOP_WORDS = frozenset(_PUBMED["stop_words"])
_ALL = frozenset({Field.ALL})

_TEXT = (Column.TITLE, Column.ABSTRACT, Column.KEYWORDS, Column.HEADINGS, Column.SUBSTANCES, Column.TYPES)
_COLUMNS = {
    Field.TITLE: (Column.TITLE,),
    Field.ABSTRACT: (Column.ABSTRACT,),
    Field.KEYWORDS: (Column.KEYWORDS,),
    Field.TEXT: _TEXT,
    Field.ALL: (*_TEXT, Column.AUTHORS, Column.JOURNAL),
    Field.HEADING_WORDS: (Column.HEADINGS,),
    Field.SUBSTANCE: (Column.SUBSTANCES,),
    Field.AUTHOR: (Column.AUTHORS,),
    Field.JOURNAL: (Column.JOURNAL,),
}
_WHOLE_NAMES = {Field.SUBSTANCE, Field.JOURNAL}
_NOT_KEPT = {Field.AFFILIATION, Field.ORIGINAL_TITLE, Field.REGISTRY_NUMBER}
NEEDS = {
    Field.ABSTRACT: "ab", Field.KEYWORDS: "ot", Field.HEADING_WORDS: "mh", Field.SUBSTANCE: "nm",
    Field.DRUG_ACTION: "mh", Field.AUTHOR: "au", Field.JOURNAL: "ta", Field.LANGUAGE: "la",
    Field.PMID: "pmid", Field.DOI: "doi", Field.SOURCE_ID: "si",
}  # fmt: skip
NAMES = {
    "ab": "abstract", "ot": "keywords", "mh": _("MeSH headings"), "majr": _("major topics"),
    "sh": _("subheadings"), "nm": _("substances"), "au": _("authors"), "ta": "journal",
    "la": "language", "pmid": "PMID", "doi": "DOI", "si": "registry number",
    "pt": _("publication type"), "dp": _("publication date"),
}  # fmt: skip
OFTEN_ABSENT = {"ot", "nm", "si"}
"""PubMed's own records often lack these, so only a library with none at all is worth a warning."""
SUBSETS = {
    "systematic": tag("pt", "systematic review"),
    "medline": tag("has", "mh"),
    "pubmed pmc": tag("has", "pmc"),
    "hasabstract": tag("has", "ab"),
}
SUBSET_NEEDS = {"systematic": ("pt",), "medline": ("mh",)}


def heading_tags(heading: Heading, vocabulary: Vocabulary) -> list[str]:
    names = exploded(heading.name, vocabulary, explode=heading.explode)
    kind = "majr" if heading.major else "mh"
    if codes := subheading_codes(
        heading.subheadings, explode=heading.explode and not heading.exact_subheadings
    ):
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
    return [Term(phrase, _untagged_fields(phrase)) for phrase in phrases]


def _untagged_fields(phrase: tuple[str, ...]) -> frozenset[Field]:
    """PubMed takes this one filter without a tag."""
    return frozenset({Field.SUBSET}) if " ".join(phrase).lower() == "hasabstract" else _ALL


def columns(fields: frozenset[Field], *, whole_names: bool = False) -> list[Column]:
    """With `whole_names`, journals and substances are left to `tags`: Lancet is not Lancet Oncology."""
    searched = fields - _WHOLE_NAMES if whole_names else fields
    return sorted({column for field in searched for column in _COLUMNS.get(field, ())})


def tags(term: Term, vocabulary: Vocabulary) -> list[str]:
    return [each for field in term.fields for each in _tags(field, term, vocabulary)]


def _tags(field: Field, term: Term, vocabulary: Vocabulary) -> list[str]:
    text, rest = term.text, "*" * term.text.endswith("*")
    match field:
        case Field.PMID:
            return [tag("pmid", word) + rest for word in term.words]
        case Field.DOI:
            return [doi_tag(text)]
        case Field.SOURCE_ID:
            return [tag("si", text) + rest]
        case Field.LANGUAGE:
            return [tag("la", name) for name in (text, _PUBMED["language_codes"].get(text.lower(), text[:3]))]
        case Field.JOURNAL:
            return [tag("ta", text), tag("ta", "the " + text)]
        case Field.SUBSTANCE:
            names = [text, *(concept.heading for concept in vocabulary.lookup(text)[:1])]
            return [tag(kind, name) for name in names for kind in ("nm", "mh")]
        case Field.DRUG_ACTION:
            drugs = (drug for action in vocabulary.lookup(text)[:1] for drug in vocabulary.members(action))
            return [
                tag(kind, name) for name in (text, *(drug.heading for drug in drugs)) for kind in ("nm", "mh")
            ]
    return []


def publication_types(name: str, vocabulary: Vocabulary) -> list[str]:
    """As in PubMed, a type includes the narrower ones."""
    return [RENAMED_TYPES.get(each.lower(), each) for each in exploded(name, vocabulary)]


def caveat(term: Term) -> str | None:
    if missing := sorted(term.fields & _NOT_KEPT):
        return _(
            "The library does not keep the {phrase} field, so terms in it match nothing.", phrase=missing[0]
        )
    if Field.DRUG_ACTION in term.fields:
        return _("A pharmacological action finds only the drugs that the installed MeSH lists under it.")
    return None
