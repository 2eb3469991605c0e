"""When two records are the same article, and what the two make together."""

import hashlib
import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from picoline.core.ports.articles import Article
from picoline.language.cues import tables

_DOI = re.compile(r"10\.\d{3,9}(?:\.\d{1,9}){0,4}/\S+")
_MARKUP = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|inf)>")
# A plus tells "HER2+" from "HER2-", and a comparator "age < 65" from "age > 65".
_NOT_TELLING = re.compile(r"[^\w+<>≤≥]+")
_RETRACTION_MARK = re.compile(r"^\W{0,3}retracted(?: article)?\s?[:\]]")
_DESCRIBING = {"title", "abstract", "authors", "publication_date", "journal", "volume", "issue", "pages"}
_GENERIC = frozenset(tables(__file__, "generic_titles.toml")["words"])
_SHORTEST_TITLE = 12


class Keys(NamedTuple):
    """What an article is looked up by, most telling first."""

    pmid: str | None
    doi: str | None
    title: str | None


def keys_of(article: Article) -> Keys:
    doi = _plain_doi(article.doi)
    title = _telling_title(article.title)
    if title and article.year:
        wording = _hashed("title", f"{article.year} {title}")
    elif article.pmid or doi:
        wording = None
    else:
        # Nothing identifies it, so only the very same record again is a duplicate.

        wording = _hashed("copy", article.model_dump_json(include=_DESCRIBING))
    return Keys(article.pmid and pmid_key(article.pmid), doi and _hashed("doi", doi), wording)


def pmid_key(pmid: str) -> str:
    return f"pmid-{pmid.lstrip('0')}"


def may_be_same(one: Article, other: Article) -> bool:
    """Two PMIDs settle it. Without them, two DOIs do."""
    if one.pmid and other.pmid:
        return int(one.pmid) == int(other.pmid)
    dois = _plain_doi(one.doi), _plain_doi(other.doi)
    return not all(dois) or dois[0] == dois[1]


def titles_disagree(one: Article, other: Article) -> bool:
    if one.title == other.title:
        return False
    first, second = set(_words(one.title)), set(_words(other.title))
    return len(first & second) * 2 < min(len(first), len(second))


def merged(held: Article, newcomer: Article) -> Article:
    """`held` with its gaps filled; the same object when there were none. A retraction is such a gap."""
    gains = {name: value for name, value in vars(newcomer).items() if value and not getattr(held, name)}
    # A year gains its month, and what a cut-off file left gains its end.
    for name in ("publication_date", "abstract", "authors", "mesh"):
        old, new = getattr(held, name), getattr(newcomer, name)
        if old and new and len(new) > len(old) and new[: len(old)] == old:
            gains[name] = new
    return held.model_copy(update=gains) if gains else held


def _plain_doi(doi: str | None) -> str | None:
    found = _DOI.search(unquote(doi)) if doi else None
    return found[0].rstrip(".").lower() if found else None


def _words(title: str) -> list[str]:
    """Not `language.folding`, which is free to change: libraries hold keys that are hashes of these."""
    text = _RETRACTION_MARK.sub("", _MARKUP.sub("", title.casefold()))
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _NOT_TELLING.sub(" ", text).split()


def _telling_title(title: str) -> str | None:
    words = _words(title)
    joined = "".join(words)
    return None if len(joined) < _SHORTEST_TITLE or _GENERIC.issuperset(words) else joined


def _hashed(kind: str, text: str) -> str:
    return f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:24]}"
