"""The filters that a message rules out. `language.negation` says how far each denial reaches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from picoline.language.cues import Span
from picoline.language.negation import Scope, scopes
from picoline.language.rendering import Piece, Rendering
from picoline.language.tokens import compound
from picoline.literature.research.classifying.text import CUES, Text, whole

_FILTERS = ("type", "journal", "period", "newest")
_TOKEN = re.compile(compound("-'") + "|[,.;:?!()]")
# A letter for each piece: these, or else filter, topic, papers, joiner or wording.
_LETTERS = {"not only": "o", "but": "b"} | dict.fromkeys(("not", "without", "except", ".", ";"), "-")
_NOT_ONLY = re.compile("o[wp]*(?P<topic>t{0,2})f(?:[jp]*f)*p?(?:j?b(?:t{1,2}p|(?P<kinds>w*f(?:[jp]*f)*)))?")


@dataclass
class Denials:
    plain: dict[Piece, Span] = field(default_factory=dict)
    """Filters that are surely not wanted, each with all the words that say so."""
    unclear: list[Span] = field(default_factory=list)
    """What is neither to be demanded nor excluded, with the word that denies it."""
    lifted: set[str] = field(default_factory=set)
    """The kinds of filter that follow "not only"."""


def take_denials(text: Text, filters: Mapping[Span, str]) -> Denials:
    """Takes each denied filter, so that no later reader demands it. `filters` gives the kind of each."""
    gloss = Rendering(text.original, list(_pieces(text, filters)))
    found = [scope for scope in scopes(gloss.english) if scope.form not in ("implied", "allowed")]
    doubled = {scope for pair in pairwise(found) if _undoes(*pair, gloss) for scope in pair}
    denials = _take_not_only(text, gloss.pieces)
    for scope in found:
        cue, covered = gloss.behind(*scope.cue), gloss.behind(*scope.covers)
        earlier = {piece.kind for piece in gloss.behind(0, scope.cue[0])}
        # "Are there no RCTs of…" asks for them, unlike a follow-up that is just "no case reports".
        has_topic = any(piece.kind == "topic" and piece not in cue for piece in gloss.pieces)
        is_an_order = not (earlier or has_topic or "?" in text.original)
        is_sure = scope not in doubled and (
            scope.kind == "exception" or bool(earlier - {"wording", "joiner"}) or is_an_order
        )
        if scope.covers < scope.cue:
            covered = _after_the_topic(covered)
        elif "topic" not in earlier:
            covered = _before_the_topic(covered)
        named = [piece for piece in covered if piece.kind in (*_FILTERS, "topic")]
        if cue[0].english == "without" and named and named[0].kind == "topic":
            # In "migraine without aura since 2020", the date is that of the papers.
            covered = [piece for piece in covered if piece.kind in ("type", "topic")]
        if not (denied := [piece for piece in covered if piece.kind in _FILTERS]):
            continue
        listed = list(_listed_on(covered[-1], gloss.pieces))
        opens = named[0].kind != "topic"
        plain = _plain(covered) if is_sure and opens else []
        unread = [piece for piece in (named if opens else denied) if piece not in plain] + listed
        denials.plain |= {piece: _span([*cue, piece]) for piece in plain}
        denials.unclear += [_span([*cue, *unread])] if unread else []
        text.blank([_span([*cue, *covered, *listed])] if opens else [_span([p]) for p in denied + listed])
    return denials


def _pieces(text: Text, filters: Mapping[Span, str]) -> Iterator[Piece]:
    """The message with its grammar in English, and one word for each filter."""
    rest = Text(text.original)
    rest.blank(list(filters))
    pieces = []
    for (start, end), kind in filters.items():
        for english in ("and", "in"):
            if CUES(f"opens_with.{english}").match(text.folded, start):
                pieces.append(Piece(start, start + 1, english, "joiner" if english == "and" else "wording"))
        pieces.append(Piece(start, end, "filter", kind))
    for name, pattern in CUES.each("in_english").items():
        kind = "joiner" if name in ("and", "or") else "papers" if name == "those" else "wording"
        pieces += [Piece(*match.span(), name.replace("_", " "), kind) for match in rest.take(pattern)]
    wording = whole(CUES.any("asking", "qualities", "padding", "links", "about"))
    for token in _TOKEN.finditer(rest.folded):
        is_topic = token[0][0].isalnum() and not wording.fullmatch(token[0])
        kind = "joiner" if token[0] == "," else "topic" if is_topic else "wording"
        pieces.append(Piece(*token.span(), text.original[slice(*token.span())], kind))
    yield from sorted(pieces, key=lambda piece: piece.start)


def _take_not_only(text: Text, pieces: Sequence[Piece]) -> Denials:
    """ "Not only RCTs" asks for more than them, and so does its "but also cohort studies"."""
    shape = "".join("f" if p.kind in _FILTERS else _LETTERS.get(p.english or "", p.kind[0]) for p in pieces)
    denials = Denials()
    for found in _NOT_ONLY.finditer(shape):
        run = pieces[found.start() : found.end()]
        filters = [piece for piece in run if piece.kind in _FILTERS]
        # Kinds of article are alternatives already, so with the others named all can stay.
        stay = filters if found["kinds"] and {piece.kind for piece in filters} == {"type"} else []
        kept = [*stay, *pieces[slice(*found.span("topic"))]]
        text.blank([_span([piece]) for piece in run if piece not in kept])
        if not stay:
            denials.unclear.append(_span(run))
            denials.lifted |= {piece.kind for piece in filters}
    return denials


def _undoes(first: Scope, second: Scope, gloss: Rendering) -> bool:
    """As in "not excluding reviews", and "no reviews except systematic reviews"."""
    touches = not gloss.english[first.covers[1] : second.cue[0]].strip(" ,(")
    is_empty = first.covers[0] == first.covers[1]
    return touches and (is_empty or (first.kind, second.kind) == ("negation", "exception"))


def _before_the_topic(covered: list[Piece]) -> list[Piece]:
    """In "studies other than reviews on gout", gout is wanted."""
    has_filter = False
    for place, (last, piece) in enumerate(pairwise(covered), 1):
        has_filter |= last.kind in _FILTERS
        if has_filter and piece.kind == "topic" and last.kind != "joiner":
            return covered[:place]
    return covered


def _after_the_topic(covered: list[Piece]) -> list[Piece]:
    """In "gout studies, reviews excluded", too."""
    has_topic = False
    for place, piece in enumerate(covered):
        has_topic |= piece.kind == "topic"
        if has_topic and piece.english == ",":
            return covered[place + 1 :]
    return covered


def _listed_on(last: Piece, pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Kinds of article after a bare comma: "no reviews, case reports" may deny them or ask for them."""
    following = pieces[pieces.index(last) + 1 :] if last.kind == "type" else []
    for comma, piece in zip(following[::2], following[1::2], strict=False):
        if comma.kind != "joiner" or piece.kind != "type":
            return
        yield piece


def _plain(covered: list[Piece]) -> list[Piece]:
    """The filters that are a whole item of the list: not so in "not reviews of surgery"."""
    items: list[tuple[str | None, list[Piece]]] = [("or", [])]
    for piece in covered:
        if piece.kind == "joiner":
            items.append((piece.english, []))
        elif piece.kind in (*_FILTERS, "topic"):
            items[-1][1].append(piece)
    return [
        item[0]
        for joiner, item in items
        if item
        and all(piece.kind != "topic" for piece in item)
        and (joiner == "or" or item[0].kind == "type")
    ]


def _span(pieces: Sequence[Piece]) -> Span:
    return min(piece.start for piece in pieces), max(piece.end for piece in pieces)
