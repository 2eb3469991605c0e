"""What a bracket does: it repeats a name, gives examples, defines, excepts or explains."""

from dataclasses import replace

from picoline.criteria.logic.context import Context
from picoline.criteria.logic.items import DEGREES, PEOPLE, Item, Tail
from picoline.criteria.logic.pieces import CUES, Piece, Pieces, has, place_of
from picoline.language.measures import measures_of

_OPENS_A_BRACKET = (
    "example",
    "defined",
    "except",
    "unless",
    "if",
    "with",
    "use",
    "not",
    "that",
    "regardless",
)


def with_brackets(item: Item, context: Context) -> Item:
    """Each bracket as the tail that it stands for, or as nothing when it only repeats a name."""
    item = replace(
        item, lead=list(item.lead), core=list(item.core), tails=[_for_whom(tail, item) for tail in item.tails]
    )
    found = []
    for bracket in [piece for piece in item.core if piece.role == "bracket" and piece.inner]:
        inner = bracket.inner
        if all(piece.role in ("window", "now", "active", "past", "or", "and") for piece in inner):
            item.time = item.time or next((piece.time for piece in inner if piece.time), None)
            item.lead += inner
        elif role := _bracket_role(inner, item, context):
            opened = role == inner[0].role
            found.append(Tail(role, list(inner) if opened else [bracket, *inner], bracketed=True))
        elif not item.is_measured and (renamed := _renamed(item.core, bracket, context)):
            context.dismissed.extend(item.core)
            item.core = renamed
        else:
            context.dismissed.append(bracket)
    item.tails[:0] = found
    if scale := next((tail for tail in item.tails if _is_its_scale(tail, item, context)), None):
        end = place_of(scale.pieces, "that") or len(scale.pieces)
        item.tails.remove(scale)
        item.tails += [Tail("that", scale.pieces[end:])] if scale.pieces[end:] else []
        item.core[:0] = scale.pieces[1:end]
    return item


def _is_its_scale(tail: Tail, item: Item, context: Context) -> bool:
    """ "A score of 10 or more on the PHQ-9", "class III by the NYHA"."""
    is_on = tail.pieces[0].text.lower() == "on"
    if not item.is_measured or not (is_on or tail.role == "method") or has(tail.pieces[:4], "limit"):
        return False
    if all(p.role == "limit" or p.text.lower() in ("score", "of", "total") for p in item.core) and is_on:
        return True
    own, its = (measures_of(context.plain(each), context.abbreviations) for each in (item.core, tail.pieces))
    return not own and len(its) == 1 and its[0].unit is None


def _for_whom(tail: Tail, item: Item) -> Tail:
    """ "≥ 900 in atrial fibrillation" is a limit for those who have it."""
    names_a_condition = any(piece.term and piece.term.kind == "condition" for piece in tail.pieces)
    is_for = tail.role == "link" and tail.pieces[0].text.lower() in ("for", "in") and names_a_condition
    return Tail("for", tail.pieces) if is_for and item.is_measured else tail


def _bracket_role(inner: Pieces, item: Item, context: Context) -> str | None:
    first = inner[0].role
    if has(inner, "allowed"):
        return "allowed"
    if first == "with" and item.is_measured:
        return "aside"
    if first == "defined" and not has(inner, "limit") and (item.is_measured or not has(inner, "name")):
        return None
    if first in (*_OPENS_A_BRACKET, "for") or first == "cohort":
        return first
    if has(inner, "limit"):
        return "limits"
    if item.is_measured:
        return "for" if has(inner, *PEOPLE) and len(inner) <= 5 else None
    if len(inner) == 1 and first in ("female", "male") and not has(item.core, *PEOPLE):
        return "for"
    if len(inner) == 1 and _is_a_qualifier(inner[0], item, context):
        return "link"
    if first in ("method", "anysex", "judged") or (len(inner) == 1 and first not in DEGREES):
        return None
    head = context.head(item.core)
    named = [piece.term for piece in inner if piece.term]
    if first == "or" or (
        named and all(head is None or context.clinical.implies(term, head) for term in named)
    ):
        return "example"
    if context.head([*item.core, *inner]) not in (None, head):
        return None
    return "link" if first in ("link", *DEGREES) else "aside"


def _is_a_qualifier(piece: Piece, item: Item, context: Context) -> bool:
    """ "Steroids (systemic)"."""
    head = context.head(item.core)
    is_an_adjective = piece.text.islower() and CUES("adjective").fullmatch(piece.text)
    return bool(is_an_adjective and head and not context.head([piece]))


def _renamed(core: Pieces, bracket: Piece, context: Context) -> list[Piece] | None:
    """ "Diabetes (type 1)" is one name, and an abbreviation may be better known than its long form."""
    at = core.index(bracket)
    head = context.head(core)
    if context.head([*core, *bracket.inner]) not in (None, head, context.head(bracket.inner)):
        return [*core[:at], *bracket.inner, *core[at + 1 :]]
    if head is None and context.head(bracket.inner) and not context.is_not_theirs(context.plain(core)):
        return [
            *(piece for piece in core[:at] if piece.role in (*DEGREES, *PEOPLE)),
            *bracket.inner,
            *core[at + 1 :],
        ]
    return None
