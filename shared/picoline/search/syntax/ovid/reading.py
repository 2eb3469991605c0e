"""The meaning of one term in Ovid's spelling."""

import re

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.search.syntax import names
from picoline.search.syntax.fields import ALL
from picoline.search.syntax.ovid.names import DATE_FIELDS, SPELLINGS, TAGS
from picoline.search.syntax.terms import (
    Warn,
    at_most,
    date_range,
    floating_subheading,
    heading_name,
    heading_words,
    publication_type,
    searched_words,
    subheading_name,
)
from picoline.search.syntax.tree import (
    Field,
    Heading,
    Limit,
    Node,
    Term,
    any_of,
)

_FIELDS = {tag[:2]: fields for fields, tag in TAGS.items()} | {"tw": frozenset({Field.TITLE, Field.ABSTRACT})}
_OWN_CODES = (*DATE_FIELDS, "em", "ep", "up", "dz", "sb", "st")


def untagged(text: str, warn: Warn, *, quoted: bool) -> Node:
    name, slash, after = text.rpartition("/")
    if slash and not quoted:
        if not all(subheading_name(part, warn) for part in after.split(",")):
            raise InputError(_("“{text}” is not a MeSH subheading.", text=after[:40]))
        return heading(name, after, warn)
    if text.startswith("exp "):
        warn(_("a / was assumed after “{text}”", text=text))
        return heading(text, "", warn)
    return tagged(text, "mp", warn)


def heading(text: str, codes: str, warn: Warn) -> Node:
    explode = text.lower().startswith(("exp ", "exp*"))
    starred = text[3 * explode :].strip()
    name = heading_name(starred)
    if name.lower().replace("meta analysis", "meta-analysis") in names.PUBLICATION_TYPES and not codes:
        return publication_type(name, warn, explode=explode)
    subheadings = dict.fromkeys(found for code in codes.split(",") if (found := subheading_name(code, warn)))
    exact = explode and not names.PARENT_SUBHEADINGS.isdisjoint(subheadings)
    return Heading(name, explode, starred.startswith("*"), tuple(subheadings), exact)


def tagged(text: str, tag: str, warn: Warn) -> Node:
    parts: list[Node] = []
    fields: frozenset[Field] = frozenset()
    typed = tag.split(",")
    for code in (SPELLINGS.get(code, code) for code in typed):
        if code in _FIELDS:
            fields |= _FIELDS[code]
        elif code in ("sh", "xm") and re.search(r".[*$?#]", text):
            fields |= heading_words(text, warn)
        else:
            parts.append(_special(text, code, warn))
    if "kw" in typed and fields.isdisjoint({Field.TEXT, Field.ALL}) and "kf" not in typed:
        warn(
            _(
                ".kw. is a whole keyword, and was read as words in any keyword "
                "(broader, but NARROWER after NOT)"
            )
        )
    return any_of([Term(searched_words(text, warn, ovid=True), fields), *parts] if fields else parts)


def _special(text: str, code: str, warn: Warn) -> Node:
    if code in ("sh", "xm"):
        return heading("exp " * (code == "xm") + text, "", warn)
    if code in ("fs", "xs"):
        return floating_subheading(text, explode=code == "xs", warn=warn)
    if code == "pt":
        return publication_type(text, warn, explode=False)
    if code in DATE_FIELDS and re.fullmatch(r"\d{4}(?:\d\d){0,2}(?:[*$]|:\d{4,8})?", text):
        return date_range(text.rstrip("*$"), DATE_FIELDS[code])
    words = searched_words(text, warn, ovid=True)
    if code in _OWN_CODES:
        return Limit(f'"{" ".join(words)}".{code}.', "ovid")
    return at_most(Term(words, ALL), f".{code}.")
