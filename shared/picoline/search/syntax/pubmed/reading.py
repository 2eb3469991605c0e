"""The meaning of one term in PubMed's spelling."""

import re

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.search.syntax.fields import ALL
from picoline.search.syntax.pubmed.names import OWN_TAGS, TAGS
from picoline.search.syntax.terms import (
    Warn,
    date_range,
    floating_subheading,
    heading_name,
    heading_words,
    publication_type,
    searched_words,
    subheading_name,
)
from picoline.search.syntax.tree import (
    DateField,
    Field,
    Heading,
    Limit,
    Near,
    Node,
    Term,
)

_FIELDS = {tag: fields for fields, tag in TAGS.items()} | {"ab": frozenset({Field.ABSTRACT})}
_OVID_FIELD = re.compile(r"\.(?:ti|ab|tw|mp|kf|kw|af|pt|sh|fs|hw|nm)(?:,[a-z]{2})*\.?$")


def untagged(text: str, warn: Warn, *, quoted: bool) -> Node:
    if not quoted and _OVID_FIELD.search(text):
        raise InputError(
            _("“{text}” has an Ovid field among PubMed's tags. Use one syntax in a line.", text=text[:40])
        )
    return Term(searched_words(text, warn, ovid=False), ALL, mapped=not quoted)


def tagged(text: str, tag: str, option: str, warn: Warn) -> Node:
    if tag in set(DateField):
        return date_range(text, DateField(tag))
    if tag in ("mh", "majr"):
        return _heading(text, major=tag == "majr", explode=option != "noexp", warn=warn)
    if tag == "sh":
        return floating_subheading(text, explode=option != "noexp", warn=warn)
    if tag == "pt":
        return publication_type(text, warn, explode=option != "noexp")
    if tag in OWN_TAGS:
        name = (
            text
            if re.fullmatch(r"[\w/:*-]+", text)
            else f'"{" ".join(searched_words(text, warn, ovid=False))}"'
        )
        return Limit(f"{name}[{tag}]", "pubmed")
    # In a DOI or a filter's name, such as y_5, the signs count.
    is_name = tag in ("aid", "sb") and re.fullmatch(r"[\w./;:()-]+", text)
    words = (text,) if is_name else searched_words(text, warn, ovid=False)
    if option.startswith("~") and len(words) > 1:
        return Near(tuple(Term((word,), _FIELDS[tag]) for word in words), int(option[1:]))
    return Term(words, _FIELDS[tag])


def _heading(text: str, *, major: bool, explode: bool, warn: Warn) -> Node:
    if text.startswith("exp "):
        warn(_("the “exp” in “{text}” was read as Ovid's word for an exploded heading", text=text))
        text = text[4:]
    name, slash, last = text.strip("/ ").rpartition("/")
    subheading = subheading_name(last.strip("*"), warn) if slash else None
    name = name if subheading else text
    if "*" in name.strip()[1:]:
        return Term(searched_words(name, warn, ovid=False), heading_words(text, warn))
    return Heading(
        heading_name(name), explode, major or name.startswith("*"), (subheading,) if subheading else ()
    )
