"""Dates, identifiers, names and headings, as the formats spell them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any
from urllib.parse import unquote

from picoline.core.ports.articles import Article, MeshTag

Warn = Callable[[str], None]
RETRACTED_TYPE = "Retracted Publication"
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_BREAKS = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]+")
_COMBINING = re.compile("[\u0300-\u036f]")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")
_NUMERIC_DATE = re.compile(r"\d{4}[-/](\d\d?)(?!\d)(?:[-/](\d\d?)(?!\d))?")
_NAMED_DATE = re.compile(rf"(?:\b(\d\d?) )?\b({'|'.join(MONTHS)})[a-z]{{0,6}}\b\.?(?: (\d\d?)(?!\d))?", re.I)
_DOI = re.compile(r"10\.\d{3,9}(?:\.\d{1,9}){0,4}/\S+")
_SECTION = re.compile(r" (?<=[.?!)\]] )(?=[A-Z][A-Z ,/&()'-]{2,70}: )")
_GROUP = re.compile(
    r"\b(?:group|consortium|committee|investigators|collaborat\w+|network|society|association|team|study"
    r"|trial|organi[sz]ation|institutes?|cent(?:er|re)s?|council|academy|panel|task force)\b",
    re.I,
)
_INITIALS_LAST = re.compile(r"([^,\d]{2,60}?) ([A-Z]{1,3}|(?:[A-Z]\.[- ]?){1,4})")
_SUBHEADING = re.compile(r"/(?=\*?[a-z])")


def one_line(text: str) -> str:
    return (text if text.isprintable() else _BREAKS.sub(" ", text)).strip()


def composed(text: str) -> str:
    """A Mac may save "č" as a "c" and a mark."""
    return unicodedata.normalize("NFC", text) if not text.isascii() and _COMBINING.search(text) else text


def with_sections(abstract: str) -> str:
    """Puts back the line breaks before labels such as "METHODS: ", which tagged formats cannot hold."""
    return _SECTION.sub("\n", abstract) if ": " in abstract else abstract


def pmid_in(text: str) -> str | None:
    digits = text.strip().lstrip("0")
    return digits if digits.isascii() and digits.isdigit() and len(digits) <= 9 else None


def doi_in(text: str) -> str | None:
    found = _DOI.search(unquote(text) if "doi.org" in text else text)
    return found[0] if found else None


def date_in(*texts: str) -> str | None:
    """The year of the first text that has one, with the month and day of any text that agrees with it."""
    years = [found[0] if (found := _YEAR.search(text[:100])) else None for text in texts]
    year = next(filter(None, years), None)
    if year is None:
        return None
    agreeing = [text[:100] for text, own in zip(texts, years, strict=True) if own in (year, None)]
    return max((_dated(year, text) for text in agreeing), key=len)


def is_group(author: str) -> bool:
    return not 1 <= author.count(",") <= 2 or bool(_GROUP.search(author))


def author_named(text: str) -> str:
    """ "Novak JA" becomes "Novak, JA". EndNote ends a group's name with a comma."""
    if text.endswith(","):
        return text.rstrip(", ").replace(",,", ",")
    found = "," not in text and _INITIALS_LAST.fullmatch(text)
    return f"{found[1]}, {found[2]}" if found and not _GROUP.search(text) else text


def mesh_fields(entries: Iterable[str]) -> dict[str, Any]:
    """From MEDLINE's spelling, "Asthma/*drug therapy"."""
    tags: dict[str, MeshTag | None] = {}
    for entry in entries:
        if "/" not in entry and "*" not in entry:
            tags.setdefault(entry, None)
            continue
        heading, *subheadings = (part.strip("* ") for part in _SUBHEADING.split(entry))
        tags.setdefault(heading, None)
        if subheadings or entry.startswith("*"):
            tag = tags[heading] = tags[heading] or MeshTag(heading=heading, subheadings=[])
            tag.major |= entry.startswith("*") or "/*" in entry
            tag.subheadings += subheadings
    return {"mesh": list(filter(None, tags)), "mesh_tags": list(filter(None, tags.values()))}


def mesh_entries(article: Article) -> list[str]:
    spelt = {
        tag.heading: "*" * tag.major + "/".join([tag.heading, *tag.subheadings]) for tag in article.mesh_tags
    }
    return [spelt.get(heading, heading) for heading in article.mesh]


def is_blank(article: Article) -> bool:
    return not (article.title or article.abstract or article.pmid or article.doi)


def _dated(year: str, text: str) -> str:
    if numeric := _NUMERIC_DATE.match(text):
        month, day = int(numeric[1]), int(numeric[2] or 0)
    elif named := _NAMED_DATE.search(text):
        month, day = MONTHS.index(named[2].title()) + 1, int(named[1] or named[3] or 0)
    else:
        return year
    try:
        return date(int(year), month, day).isoformat()
    except ValueError:
        return f"{year}-{month:02d}" if 1 <= month <= 12 else year
