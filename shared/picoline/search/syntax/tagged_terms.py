"""The meaning of one tagged term, in PubMed's or Ovid's spelling, and of what follows Ovid's “limit 5 to”."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime

from picoline.core.errors import InputError
from picoline.core.messages import _
from picoline.language.cues import tables
from picoline.search.syntax import names
from picoline.search.syntax.names import CUES
from picoline.search.syntax.tokens import Token, Warn
from picoline.search.syntax.tree import (
    DateField,
    DateRange,
    Field,
    Heading,
    Limit,
    Near,
    Node,
    PublicationType,
    Subheading,
    Term,
    all_of,
    any_of,
    term,
)

_PUBMED_FIELDS = {tag: fields for fields, tag in names.PUBMED_TAGS.items()} | {
    "ab": frozenset({Field.ABSTRACT})
}
_OVID_FIELDS = {tag[:2]: fields for fields, tag in names.OVID_TAGS.items()} | {
    "tw": frozenset({Field.TITLE, Field.ABSTRACT})
}
OVID_DATE_FIELDS = {tag: field for field, tag in names.OVID_DATES.items()}
_ALL = frozenset({Field.ALL})
_WORD = re.compile(r"(?:[^\W_]|[*?#])++(?:[-'.](?:[^\W_]|[*?#])++)*")
_DATE = re.compile(r"(\d{4})(?:[/-]?(\d\d?)(?:[/-]?(\d\d?))?)?")

_LIMITS = tables(__file__, "ovid_limits.toml")


def leaf(token: Token, *, ovid: bool, warn: Warn) -> Node:
    kind, tag = token.tag[:1], token.tag[1:]
    if kind == "[":
        return _pubmed(token.text, *tag.partition(":")[::2], warn)
    if kind == "/" or (ovid and not kind and token.text.startswith("exp ")):
        if not kind:
            warn(_("a / was assumed after “{text}”", text=token.text))
        return _ovid_heading(token.text, tag, warn)
    if ovid:
        return _ovid(token.text, tag or "mp", warn)
    return Term(_words(token.text, warn, ovid=False), _ALL, mapped=not token.quoted)


def _words(text: str, warn: Warn, *, ovid: bool) -> tuple[str, ...]:
    if ovid:
        text = re.sub(r"(?<=\w)[$*](\d)\b", lambda limit: "?" * int(limit[1]), text)
        text = re.sub(r"\$|(?<=\w):(?!\S)", "*", text)
    else:
        text, dollars = re.subn(r"(?<=\w)\$", "*", re.sub(r"\?(?!\w)|(?<![^\W\d])#|#(?!\w)", " ", text))
        if dollars:
            warn(_("$ was read as the wildcard *"))
    words = tuple(word for word in _WORD.findall(re.sub(r"\*+", "*", text)) if word.strip("*?#"))
    if not words:
        raise InputError(_("“{text}” has no word to search for.", text=text[:40]))
    return words


def _pubmed(text: str, tag: str, option: str, warn: Warn) -> Node:
    if tag in set(DateField):
        return date_range(text, DateField(tag))
    if tag in ("mh", "majr"):
        return _pubmed_heading(text, major=tag == "majr", explode=option != "noexp", warn=warn)
    if tag == "sh":
        return _subheading(text, explode=option != "noexp", warn=warn)
    if tag == "pt":
        return publication_type(text, warn)
    fields = _PUBMED_FIELDS[tag]
    words = (
        (text,) if tag == "aid" and re.fullmatch(r"[\w./;:()-]+", text) else _words(text, warn, ovid=False)
    )
    if option.startswith("~") and len(words) > 1:
        return Near(tuple(Term((word,), fields) for word in words), int(option[1:]))
    return Term(words, fields)


def _pubmed_heading(text: str, *, major: bool, explode: bool, warn: Warn) -> Node:
    if text.startswith("exp "):
        warn(_("the “exp” in “{text}” was read as Ovid's word for an exploded heading", text=text))
        text = text[4:]
    name, slash, last = text.strip("/ ").rpartition("/")
    subheading = _subheading_name(last.strip("*"), warn) if slash else None
    name = name if subheading else text
    if "*" in name.strip()[1:]:
        warn(_("the heading “{text}” has a wildcard, and was read as words in any heading", text=text))
        return Term(_words(name, warn, ovid=False), frozenset({Field.HEADING_WORDS}))
    return Heading(_name(name), explode, major or name.startswith("*"), (subheading,) if subheading else ())


def _name(text: str) -> str:
    if not re.search(r"[^\W_]", text):
        raise InputError(_("“{text}” is not a name.", text=text[:40]))
    return " ".join(text.strip("*/ ").split())


def _subheading_name(text: str, warn: Warn) -> str | None:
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


def _subheading(text: str, *, explode: bool, warn: Warn) -> Node:
    if name := _subheading_name(text, warn):
        return Subheading(name, explode or name not in names.PARENT_SUBHEADINGS)
    warn(_("“{text}” is not a MeSH subheading, and was read as words in any heading", text=text))
    return Term(_words(text, warn, ovid=True), frozenset({Field.HEADING_WORDS}))


def publication_type(text: str, warn: Warn) -> Node:
    if re.search(r"[*$?#]", text):
        warn(_("the publication type “{text}” has a wildcard, and was read as text words", text=text))
        return Term(_words(text, warn, ovid=True), frozenset({Field.TEXT}))
    name = _name(text).lower()
    if name in names.RENAMED_TYPES:
        warn(
            _(
                "the publication type “{name}” was read as “{renamed}”, its name in PubMed",
                name=name,
                renamed=names.RENAMED_TYPES[name],
            )
        )
    return PublicationType(names.RENAMED_TYPES.get(name, name))


def _ovid_heading(text: str, codes: str, warn: Warn) -> Node:
    explode = text.lower().startswith(("exp ", "exp*"))
    name = text[3 * explode :].strip()
    subheadings = dict.fromkeys(found for code in codes.split(",") if (found := _subheading_name(code, warn)))
    return Heading(_name(name), explode, name.startswith("*"), tuple(subheadings))


def _ovid(text: str, tag: str, warn: Warn) -> Node:
    parts: list[Node] = []
    fields: frozenset[Field] = frozenset()
    for code in (names.OVID_SPELLINGS.get(code, code) for code in tag.split(",")):
        if code in _OVID_FIELDS:
            fields |= _OVID_FIELDS[code]
        elif code in ("sh", "xm") and re.search(r".[*$?#]", text):
            fields |= {Field.HEADING_WORDS}
        else:
            parts.append(_ovid_special(text, code, warn))
    return any_of([Term(_words(text, warn, ovid=True), fields), *parts] if fields else parts)


def _ovid_special(text: str, code: str, warn: Warn) -> Node:
    if code in ("sh", "xm"):
        return _ovid_heading("exp " * (code == "xm") + text, "", warn)
    if code in ("fs", "xs"):
        return _subheading(text, explode=code == "xs", warn=warn)
    if code == "pt":
        return publication_type(text, warn)
    if code in OVID_DATE_FIELDS and re.fullmatch(r"\d{4}(?:\d\d){0,2}(?:[*$]|:\d{4,8})?", text):
        return date_range(text.rstrip("*$"), OVID_DATE_FIELDS[code])
    if code in (*OVID_DATE_FIELDS, "em", "ep", "up", "dz", "sb", "st"):
        return Limit(f"{text}.{code}.")
    warn(_("the field .{code}. has no equal, and was read as all fields", code=code))
    return Term(_words(text, warn, ovid=True), _ALL)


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


def limit(text: str, warn: Warn, depth: int = 0) -> Node:
    """A limit with no equal in the tree is kept as its text."""
    text = text.strip(" .")
    ands, ors = _split(text, "and"), _split(text, "or")
    if depth > 5 or (len(ands) > 1 and len(ors) > 1):
        return Limit(text)
    if len(ands) > 1:
        return all_of(limit(part, warn, depth + 1) for part in ands)
    if len(ors) > 1:
        return any_of(limit(part, warn, depth + 1) for part in ors)
    if text.startswith("(") and text.endswith(")"):
        return limit(text[1:-1], warn, depth + 1)
    return _single(text.lower().strip('"'), warn) or Limit(text)


def _split(text: str, operator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for match in re.finditer(rf'"[^"]*"|[()]| {operator} ', text, re.I):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if depth == 0 and match[0][0] == " ":
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _single(text: str, warn: Warn) -> Node | None:
    code, equals, dates = (part.strip() for part in text.partition("="))
    if equals and (field := OVID_DATE_FIELDS.get(names.OVID_SPELLINGS.get(code, ""))):
        return date_range(dates.strip('"'), field)
    if recent := re.fullmatch(r"last (\d\d?) years", text):
        start = datetime.now(UTC).year - int(recent[1])
        warn(_("“{text}” was read as from {start} on", text=text, start=start))
        return date_range(f"{start}:3000", DateField.PUBLISHED)
    if text in _LIMITS["check_tags"]:
        return Heading(_LIMITS["check_tags"][text])
    if (language := text.removesuffix(" language")) in _LIMITS["languages"]:
        return term(language, frozenset({Field.LANGUAGE}))
    if ages := _LIMITS["ages"].get(text.partition(" (")[0]):
        return any_of(map(Heading, ages))
    name = re.sub(r"(?:, |/)all$", "", text).replace("meta analysis", "meta-analysis")
    return PublicationType(name) if CUES("ovid_publication_type").fullmatch(name) else None
