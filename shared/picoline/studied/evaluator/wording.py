"""The words of a typed fact, measure or heading that are not known to leave it true of the patient.

The criteria's grammar takes any word beside a name for a form of it, and a bracket for an aside.
A clinician's "wife on dialysis" or "asthma (ruled out)" is neither, and there is no end to such words.
So every word must be accounted for.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from picoline.criteria.logic import pieces as grammar
from picoline.criteria.logic.pieces import Piece, Pieces, cut, has
from picoline.criteria.logic.tree import Fact, Measure
from picoline.language.clinical import Clinical
from picoline.language.cues import Cues, Span
from picoline.language.folding import key
from picoline.language.glossary import entries
from picoline.language.measures import charted, measure_of, without_measuring, without_names
from picoline.language.source import Source
from picoline.studied.evaluator.matching import words_of
from picoline.studied.evaluator.shorthand import HOW

CUES = Cues(__file__, how=lambda: HOW)
_WORD = re.compile(r"[^\W_]+(?:['’./]+[^\W_]+)*|[^\w\s,;:.()\[\]/'’–—=-]|[-–]$")
"""Or a sign that is no mere punctuation."""
_PART = re.compile(r"[^\W\d_]+|\d+")
_PLAIN_ROLES = (
    *("gravity", "course", "state", "now", "active", "use", "verb", "method", "positive"),
    *("person", "female", "male", "adult", "and", "or", "with", "any", "other", "together"),
)
_DENIALS = ("not", "negative", "non", "free")
_TIMES = ("past", "planned", "window")
_BREAK = re.compile(r"[,;:()\[\]=]| [-–—] ")
_NOT_NOW = re.compile(r"(?i)\b(?:was|were|did|be|need\w*|require(?:s|ment)?|become|in \d+ ?[dwmy]\w*)\b")
"""The grammar reads "was on dialysis", "needs dialysis" and "dialysis in 3 months" as having it."""
_SITES_AND_CAUSES = ("A", "B01.043", "B01.300", "B03", "B04")
_DISEASES = ("C", "F03")
_PREVENTION = ("D20.215.894", "E02.095.465.425.400", "E02.319.162", "N02.421.726")
_EXAMINATIONS = ("E01",)
_NAMES_ASKED = 30
_PREFIX = re.compile(r"^(?:non|mono|poly|multi|peri|intra|extra|hyper|hypo)(?=\w{6})")


def unread_in_fact(
    text: str, parts: Sequence[Fact | Measure], clinical: Clinical, *, drug: bool, alone: bool
) -> list[str]:
    """`parts` are what the grammar read it as. It is not `alone` if values were taken out of it."""
    source = Source(text)
    text, pieces = source.text, list(_flat(cut(source, clinical, {}, about_age=False, typed=True)))
    terms = [clinical.get(part.concept) if isinstance(part, Fact) else None for part in parts]
    drug = drug or any(term and term.kind == "drug" for term in terms[:1])
    spans = [*_found(text, "always", "given"), *_links(text, "link")]
    if not drug:
        spans += [*_links(text, "condition.link"), *_found(text, *_of_a_condition())]
        spans += [
            (each.start, each.end)
            for each in clinical.vocabulary.mentions(text)
            if each.concept.is_under(*_SITES_AND_CAUSES)
        ]
    spans += [(p.start, p.end) for p in pieces if _is_read(p, text, pieces, parts, drug=drug)]
    # A name that no vocabulary has keeps its words, and meets only a criterion with the same.
    is_verbatim = alone and terms == [None]
    names = [part.name for part in parts if is_verbatim or clinical.named(part.name)]
    kept = {word for name in names for word in _PART.findall(name) if words_of(word)}
    return [
        word
        for word in _outside(spans, _without_measures(text))
        if not kept.issuperset(_PART.findall(word) or [word])
        and (drug or not (_is_a_method(word) or _is_medical(word.lower(), clinical)))
    ]


def unread_in_measure(name: str, unit: str | None = None) -> list[str]:
    """A name that holds no known measure is compared in its very words, so none is lost."""
    if charted(name) or not (measure_of(name) or measure_of(unit)):
        return []
    spans = [*_found(name, "always")]
    if not measure_of(name):  # "smoking=20 pack-years"
        spans += [found.span() for found in re.finditer(r"(?i)smok\w+|tobacco|cigarettes?|history", name)]
    return [
        word for word in _outside(spans, without_measuring(name.replace("_", " "))) if not _is_a_method(word)
    ]


def unread_in_aside(aside: str, role: str) -> list[str]:
    """Of the brackets after a heading such as "drugs"."""
    if role == "pressure":
        return unread_in_measure(f"SBP {aside}")
    own = {"sex": "sexes", "drugs": "given"}.get(role, "condition.found")
    now = re.finditer(grammar.CUES.words("role.now", "role.active"), aside, re.IGNORECASE)
    return _outside([*_found(aside, "always", "listing", own), *(found.span() for found in now)], aside)


def _without_measures(text: str) -> str:
    """An age stays: "asthma at age 5" is a time."""
    letters = list(without_names(text))
    for age in re.finditer(r"(?i)\bage[ds]?\b", text):
        letters[age.start() : age.end()] = age[0]
    return "".join(letters)


def _is_read(piece: Piece, text: str, pieces: Pieces, parts: Sequence[Fact | Measure], *, drug: bool) -> bool:
    if piece.term:
        is_read_as = any(getattr(part, "concept", None) == piece.term.id for part in parts[:1])
        return is_read_as or _is_also_so(piece, text, pieces, drug=drug)
    if piece.role == "limit":  # That of "asthma=0" is a form's no.
        is_zero = not any(limit.value for limit in piece.limits)
        return any(isinstance(part, Measure) and (measure_of(part.name) or not is_zero) for part in parts)
    if any(found.start() < piece.end and piece.start < found.end() for found in _NOT_NOW.finditer(text)):
        return False
    if piece.role in _DENIALS:  # It must have something of its own to deny, which "HIV (PCR negative)" lacks.
        named = (each.term and not _is_under(each, _EXAMINATIONS) for each in _clause(piece, text, pieces))
        return any(named) or not (has(pieces, "name") or _BREAK.search(text))
    if piece.role in _TIMES:  # Without a name of its own, it is said of the first.
        dated = parts if has(_clause(piece, text, pieces), "name") else parts[:1]
        said = piece.time.words if piece.time else None
        return any(part.time.when != "now" and said in (None, part.time.words) for part in dated)
    return piece.role in _PLAIN_ROLES


def _is_also_so(name: Piece, text: str, pieces: Pieces, *, drug: bool) -> bool:
    """Not so the second name of "hepatitis B (vaccine)", or of "ramipril (cough)"."""
    if name is next(piece for piece in pieces if piece.term):
        return True
    if drug and name.term and name.term.kind == "condition":
        before = text[: name.start]
        return bool(re.search(r"(?i)\bfor\b", before) or not _BREAK.search(before))
    return not _is_under(name, _PREVENTION)


def _is_under(name: Piece, branches: Sequence[str]) -> bool:
    return bool(name.term and name.term.concept and name.term.concept.is_under(*branches))


def _clause(piece: Piece, text: str, pieces: Pieces) -> list[Piece]:
    return [
        each
        for each in pieces
        if not _BREAK.search(text, min(each.end, piece.end), max(each.start, piece.start))
    ]


def _flat(pieces: Pieces) -> Iterator[Piece]:
    for piece in pieces:
        yield from _flat(piece.inner) if piece.role == "bracket" else [piece]


@cache
def _of_a_condition() -> list[str]:
    return [rule.kind for rule in CUES.of("condition") if rule.kind != "condition.link"]


def _found(text: str, *kinds: str) -> Iterator[Span]:
    for rule in CUES.of(*kinds):
        for word in rule.words:
            yield from (found.span() for found in _whole_words(word).finditer(text))


@cache
def _whole_words(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{CUES.expand(word)})(?![^\W_])", re.IGNORECASE)


def _links(text: str, kind: str) -> Iterator[Span]:
    return (span for span in _found(text, kind) if text[: span[0]].strip() and _WORD.search(text, span[1]))


def _outside(spans: Iterable[Span], text: str) -> list[str]:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return _WORD.findall("".join(letters))


def _is_a_method(word: str) -> bool:
    return bool(grammar.CUES("examination").fullmatch(word)) and word.lower() != "testing"


@lru_cache(5_000)
def _is_medical(word: str, clinical: Clinical) -> bool:
    """A part of the body, or an adjective that MeSH uses of one or of a disease."""
    if key(word) in _body():
        return True
    if (root := _PREFIX.sub("", word)) != word and _is_medical(root, clinical):
        return True
    if not CUES("medical_adjective").match(word) or CUES("other_adjective").match(word):
        return False
    return any(
        near.is_under("A", *_DISEASES) and key(word) in key(near.heading).split()
        for near in clinical.vocabulary.similar(word, _NAMES_ASKED)
    )


@cache
def _body() -> frozenset[str]:
    return frozenset(key(entry.english) for entry in entries("cs", ["body"]))
