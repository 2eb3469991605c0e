"""What PubMed and Ovid read alike: words, names, subheadings, publication types and dates."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.search.syntax import names
from picoline.search.syntax.tree import (
    DateField,
    DateRange,
    Field,
    Limit,
    Node,
    PublicationType,
    Subheading,
    Term,
    all_of,
)

Warn = Callable[[str], None]
_WORD = re.compile(r"(?:[^\W_]|[*?#])++(?:[-'.](?:[^\W_]|[*?#])++)*")
_DATE = re.compile(r"(\d{4})(?:[/-]?(\d\d?)(?:[/-]?(\d\d?))?)?")


def searched_words(text: str, warn: Warn, *, ovid: bool) -> tuple[str, ...]:
    if ovid:
        text = re.sub(r"(?<=\w)[$*](\d\d?)\b", lambda limit: "?" * int(limit[1]), text)
        text = re.sub(r"\$|(?<=\w):(?!\S)", "*", text)
    else:
        text, dollars = re.subn(r"(?<=\w)\$", "*", re.sub(r"\?(?!\w)|(?<![^\W\d])#|#(?!\w)", " ", text))
        if dollars:
            warn(_("$ was read as the wildcard *"))
    words = tuple(word for word in _WORD.findall(re.sub(r"\*+", "*", text)) if word.strip("*?#"))
    if not words:
        raise InputError(_("“{text}” has no word to search for.", text=text[:40]))
    return words


def at_most(broader: Node, written: str) -> Node:
    """What cannot be read exactly: the broader form where it adds records, and nothing where it excludes."""
    return all_of((broader, Limit(written)))


def heading_name(text: str) -> str:
    if not re.search(r"[^\W_]", text):
        raise InputError(_("“{text}” is not a name.", text=text[:40]))
    return " ".join(text.strip("*/ ").split())


def heading_words(text: str, warn: Warn) -> frozenset[Field]:
    """The field for a heading that has a wildcard."""
    warn(_("the heading “{text}” has a wildcard, and was read as words in any heading", text=text))
    return frozenset({Field.HEADING_WORDS})


def subheading_name(text: str, warn: Warn) -> str | None:
    name = " ".join(text.lower().replace("&", " and ").split())
    if code := names.RETIRED_SUBHEADINGS.get(name):
        warn(
            _(
                "the retired subheading “{name}” was read as its successor, “{successor}”",
                name=name,
                successor=names.SUBHEADINGS[code],
            )
        )
        return names.SUBHEADINGS[code]
    return name if name in names.SUBHEADING_CODES else names.SUBHEADINGS.get(name)


def floating_subheading(text: str, *, explode: bool, warn: Warn) -> Node:
    if name := subheading_name(text, warn):
        return Subheading(name, explode or name not in names.PARENT_SUBHEADINGS)
    warn(_("“{text}” is not a MeSH subheading, and was read as words in any heading", text=text))
    return at_most(
        Term(searched_words(text, warn, ovid=True), frozenset({Field.HEADING_WORDS})), f"{text}[sh]"
    )


def publication_type(text: str, warn: Warn, *, explode: bool) -> Node:
    if re.search(r"[*$?#]", text):
        return at_most(Term(searched_words(text, warn, ovid=True), frozenset({Field.TEXT})), f"{text}[pt]")
    name = heading_name(text).lower().replace("meta analysis", "meta-analysis")
    if name in names.RENAMED_TYPES:
        warn(
            _(
                "the publication type “{name}” was read as “{renamed}”, its name in PubMed",
                name=name,
                renamed=names.RENAMED_TYPES[name],
            )
        )
    return PublicationType(names.RENAMED_TYPES.get(name, name), explode or name not in names.PARENT_TYPES)


def date_range(text: str, field: DateField) -> DateRange:
    ends = [end.strip(' "') for end in re.split(r":|-(?= ?(?:\d{4}|[A-Za-z]))", text)]
    first, last = (
        _DATE.fullmatch("3000" if end.lower() in ("current", "present") else end)
        for end in (ends[0], ends[-1])
    )
    try:
        if first and last and len(ends) <= 2:
            year, month = int(last[1]), int(last[2] or 12)
            start = date(int(first[1]), int(first[2] or 1), int(first[3] or 1))
            end = date(year, month, int(last[3] or monthrange(year, month)[1]))
            if start <= end:
                return DateRange(max(start, DateRange().start), end, field)
    except ValueError as error:
        raise InputError(_("“{text}” is not a real date.", text=text[:40])) from error
    raise InputError(
        _("“{text}” is not a date or a range of dates, such as 2015/01/31:2020.", text=text[:40])
    )
