"""Where each of PubMed's fields is found in a stored record."""

from picoline.core.messages import _
from picoline.core.ports.fulltext import Column
from picoline.core.ports.vocabulary import Vocabulary
from picoline.literature.library.by_words.entries import doi_tag, tag
from picoline.literature.library.by_words.headings import exploded
from picoline.search.syntax.names import RENAMED_TYPES
from picoline.search.syntax.tree import Field, Term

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
_SUBSETS = {
    "systematic": tag("pt", "systematic review"),
    "medline": tag("has", "mh"),
    "pubmed pmc": tag("has", "pmc"),
    "hasabstract": tag("has", "ab"),
}
SUBSET_NEEDS = {"systematic": ("pt",), "medline": ("mh",)}
# MEDLINE's code is the first three letters of the name, but for these.
_LANGUAGE_CODES = {
    "japanese": "jpn", "romanian": "rum", "serbian": "srp", "croatian": "hrv", "slovenian": "slv",
    "slovene": "slv", "latvian": "lav", "malay": "may", "afrikaans": "afr", "esperanto": "epo",
}  # fmt: skip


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
            return [tag("la", name) for name in (text, _LANGUAGE_CODES.get(text.lower(), text[:3]))]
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


def subset_tags(name: str) -> list[str]:
    return [_SUBSETS[name.lower()]] if name.lower() in _SUBSETS else []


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
