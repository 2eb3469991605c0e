"""What the items of a list share: a noun, a limit, a degree, a time or a clause."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from picoline.criteria.logic.closing_windows import doubt_borrowed_windows
from picoline.criteria.logic.context import Context
from picoline.criteria.logic.items import DEGREES, PEOPLE, Item, Tail
from picoline.criteria.logic.pieces import CUES, Piece, Pieces, has, is_a_degree, is_a_system, place_of
from picoline.criteria.logic.tree import Time
from picoline.language.measures import measures_of

_FARTHEST_SHARED = 40
"""Items. It keeps the time linear in a list's length."""


def share(items: list[Item], context: Context) -> list[Item]:
    _share_scales(items)
    _share_heads(items, context)
    _share_openings(items, context)
    _share_forward(items)
    _share_degrees(items)
    _share_back(items, context)
    doubt_borrowed_windows(items, context)
    return items


def _share_scales(items: Sequence[Item]) -> None:
    """ "A score > 1 or < -1 on the RASS". The scale has been moved to the front of its own item."""
    for item, following in pairwise(items):
        is_nameless = all(
            piece.role == "limit" or piece.text.lower() in ("score", "of") for piece in item.core
        )
        limit = place_of(following.core, "limit")
        if (
            item.is_measured
            and is_nameless
            and limit
            and following.core[0].start > following.core[limit].start
        ):
            item.core[:0] = following.core[:limit]


def _share_heads(items: list[Item], context: Context) -> None:
    """ "Renal or hepatic impairment", "AST or ALT > 3 × ULN"."""
    for at in reversed(range(len(items) - 1)):
        item, following = items[at], items[at + 1]
        if (
            item.is_measured
            or any(not tail.bracketed for tail in item.tails)
            or item.time
            or (following.is_fresh and not _is_adjective(item.core))
            or has(following.lead, "not", "planned")
        ):
            continue
        if following.is_measured:
            _share_limit(item, following, context)
        elif shared := _shared_head(item.core, following.core, context):
            item.core += shared
            item.tails += [
                tail
                for tail in following.tails
                if not tail.bracketed or (tail.role == "limits" and not item.tails)
            ]
            item.time = following.time
            following.joint = _joint_of_twins(item, following, items[at + 2 : at + 3], context)


def _joint_of_twins(first: Item, second: Item, after: Sequence[Item], context: Context) -> str:
    """In "mild or severe asthma and no inhaler" what follows is said of both."""
    if not context.against:
        return second.joint if second.joint != "and" else "or" if first.after_comma else "slash"
    is_followed = any(item.joint == "and" and not item.after_comma for item in after)
    return "each" if is_followed and not second.after_comma else second.joint


def _share_openings(items: Sequence[Item], context: Context) -> None:
    """ "Hepatitis B or C", "eye infection or inflammation"."""
    for before, item in pairwise(items):
        words = context.single_words(before.core)
        if len(words) > 1 and _is_a_bare_noun(item) and CUES("wide_noun").fullmatch(words[-1].text):
            item.core[:0] = [word for word in words[:-1] if word.role not in PEOPLE]
        elif (
            0 < len(item.core) <= 3 and len(words) > 1 and len(item.core[0].text) <= 2 >= len(words[-1].text)
        ):
            item.core[:0] = words[:-1]
            item.lead += [piece for piece in before.lead if piece.role == "active" and not item.lead]
            before.core += item.core[len(words) :]


def _is_a_bare_noun(item: Item) -> bool:
    words = [piece.text for piece in item.core if piece.role != "bracket"]
    is_close = item.joint in ("or", "slash") and not (item.after_comma or item.lead)
    return is_close and bool(CUES("wide_noun").fullmatch(" ".join(words)))


def _share_limit(item: Item, following: Item, context: Context) -> None:
    limit = place_of(following.core, "limit") or 0
    own, theirs = (context.plain(core).lower().split() for core in (item.core, following.core[:limit]))
    if not (own and theirs) or item.kind == "condition" or has(item.core, *PEOPLE):
        return
    if measures_of(context.plain(item.core), context.abbreviations) or own[-1] == theirs[-1]:
        item.core += following.core[limit:]
    elif following.joint == "slash" and len(own) > 1 and not item.kind:  # another name for the same
        context.dismissed.extend(item.core)
        item.core[:] = following.core
    elif (
        len(own) == 1 < len(theirs) and not item.kind and not following.after_comma
    ):  # "serum or plasma potassium"
        item.core += context.single_words(following.core[:limit])[1:] + following.core[limit:]
    else:
        return
    own_roles = {tail.role for tail in item.tails}
    item.tails += [tail for tail in following.tails if tail.role not in own_roles]
    following.joint = f"each{following.joint}"


def _shared_head(core: Pieces, following: Pieces, context: Context) -> list[Piece]:
    words = context.single_words(following)
    own, bare = context.head(core), [piece for piece in core if piece.role not in DEGREES]
    if (
        (own and own.kind in ("condition", "procedure") and len(context.single_words(bare)) > 1)
        or not core
        or has(core, "list", *PEOPLE)
    ):
        return []
    for start in range(1, min(len(words), 5)):
        whole, alone = context.head([*core, *words[start:]]), context.head(words[start:])
        if whole and whole not in (alone, own) and not all(piece.role in DEGREES for piece in core):
            return words[start:]
    if own or not _is_adjective(core) or has(following[:1], "other"):
        return []
    named = [piece for piece in following if piece.role != "bracket"]
    if all(piece.role in DEGREES for piece in core):
        return named[1:] or named
    return named[1:] or words[1:]


def _share_forward(items: Sequence[Item]) -> None:
    """ "History of A, B or C"."""
    for before, item in pairwise(items):
        if not item.is_fresh and not item.is_measured:
            if before.time_leads and not item.time:
                item.time, item.time_leads = before.time, True
            is_done = item.kind in ("condition",)
            item.lead += [
                replace(piece, role=f"shared_{piece.role.removeprefix('shared_')}")
                for piece in before.lead
                if piece.role.endswith("past") or (piece.role.endswith("planned") and not is_done)
                if not before.core or piece.start < before.core[-1].start  # not "stroke history, gout"
            ]


def _share_degrees(items: Sequence[Item]) -> None:
    """ "Severe A, B or C", unless the writer repeats such words."""
    for at, item in enumerate(items):
        opening = item.core[: place_of(item.core, "name")][:2]
        degrees = [piece for piece in opening if piece.role in ("gravity", "state")]
        run = _run(items[at + 1 : at + _FARTHEST_SHARED]) if degrees else []
        if at and not item.is_fresh:  # Inside a list, only the items that share its noun.
            run = [each for each in run if each.core and each.core[-1].end == item.core[-1].end]
        if any(map(_has_a_degree, run)):  # Then only up to the next comma.
            near = list(takewhile(lambda each: not each.after_comma, run))
            run = [] if near == run or any(map(_has_a_degree, near)) else near
        if not run:
            continue
        has_borrowed = any(item.core[-1].start >= piece.start for piece in run[0].core)
        if has_borrowed or not (item.time or item.tails):
            for each in run:
                each.core[:0] = degrees


def _has_a_degree(item: Item) -> bool:
    return any(is_a_degree(piece.text) for piece in item.core)


def _run(items: Sequence[Item]) -> list[Item]:
    run = []
    for item in items:
        if item.is_fresh or item.is_measured or has(item.lead, "any"):
            break
        run.append(item)
    return run


def _share_back(items: Sequence[Item], context: Context) -> None:
    """ "A, B or C within 6 months", "A or B that needs surgery"."""
    for item in items:
        told = [tail for tail in item.tails if tail.role != "except"]
        if has(item.lead, "past") and told and told[-1].role == "example":
            # "History of thrombosis, including DVT, in 3 months"
            item.time = item.time or _window_in(replace(item, tails=told))
        # "Any drug except aspirin within a month"
        excepted = [
            piece
            for tail in item.tails
            if tail.role == "except" and not tail.bracketed
            for piece in tail.pieces
        ]
        if has(item.lead, "past", "use") and excepted:
            item.time = item.time or next(
                (piece.time for piece in excepted if piece.time and piece.time.when == "within"), None
            )
    last = (items[-1].time or _window_in(items[-1])) if items else None
    for item in (
        items if last and last.when == "within" else ()
    ):  # An event needs a time, and takes the list's.
        head = None if item.time or item.lead else context.head(item.core)
        item.time = last if head and context.clinical.is_event(head) else item.time
    for at in reversed(range(len(items) - 1)):
        item, following = items[at], items[at + 1]
        if item.is_measured or has(following.lead, "person", "verb", "must", "past", "now", "planned", "use"):
            continue
        is_now = has(item.lead, "now", "active") and not has(item.lead, "past")
        is_ever = any(CUES("ever").fullmatch(piece.text) for piece in item.lead)
        if not item.time and not is_now and not is_ever and not _window_in(item):
            shared = following.time or _window_in(following)
            is_closed = item.joint == "or" and following.after_comma  # "A or B, or C for a month"
            if shared and shared.when != "planned" and (shared.when == "within" or not is_closed):
                item.time = shared
        if has(following.core[:1], *PEOPLE) or following.is_measured or has(following.lead, "any"):
            continue
        own = {tail.role for tail in item.tails}
        for tail in following.tails:
            if tail.role not in own and _is_shared(tail, item, following, context):
                item.tails = [*item.tails, tail]


def _window_in(item: Item) -> Time | None:
    """A window that ends a tail may be the list's: "stroke, or any event that harms, in 90 days"."""
    last = item.tails[-1] if item.tails else None
    return (
        last.pieces[-1].time
        if last and not last.bracketed and last.role in ("that", "with", "use", "example")
        else None
    )


def _is_shared(tail: Tail, item: Item, following: Item, context: Context) -> bool:
    one, other = context.head(item.core), context.head(following.core)
    if tail.role == "proviso":
        return not following.after_comma or item.kind == following.kind
    if tail.role in ("that", "judged"):
        is_such_a_drug = (
            item.kind == "drug" and has(following.core[:1], "other") and not has(tail.pieces, "verb", "not")
        )
        if tail.role == "that" and (is_such_a_drug or (following.after_comma and _has_a_state(item))):
            return False
        is_judged = has(tail.pieces, "judged") and item.kind == following.kind
        if has([*tail.pieces], "judged") and is_a_system(context.plain(item.core[-3:])):
            return True
        if item.joint == "or" and following.after_comma and not is_judged:  # The list before it was closed.
            return False
        is_akin = not (one and other and has(tail.pieces, "use")) or context.akin(one, other)
        return is_akin and not (
            following.after_comma and has(following.core, *DEGREES) and tail.role == "judged"
        )
    if tail.role == "except":
        excepted = [piece.term for piece in tail.pieces if piece.term]
        is_its_twin = bool(item.core and following.core) and item.core[0].start == following.core[0].start
        return is_its_twin or (
            one is not None and any(context.clinical.implies(each, one) for each in excepted)
        )
    if tail.role not in ("link", "with", "use", "not", "unless") or item.tails or tail.bracketed:
        return False
    if tail.role == "link" and context.is_not_theirs(context.plain(item.core)):
        return True  # "Allergy, or intolerance to"
    if has(item.lead, "now"):
        return False
    if one and other:
        says_what_for = tail.pieces[0].text.lower() == "for" and "condition" not in (one.kind, other.kind)
        return context.akin(one, other) and (says_what_for or not following.after_comma)
    return tail.role == "link" and one is None and (not following.after_comma or len(item.core) == 1)


def _has_a_state(item: Item) -> bool:
    """ "Unstable angina" needs no clause to say which angina is meant."""
    return any(CUES("role.state").match(piece.text) for piece in item.core[:1])


def _is_adjective(core: Pieces) -> bool:
    words = [piece for piece in core if piece.role != "bracket"]
    if (
        not words
        or has(words, "limit", "list", *PEOPLE)
        or (words[-1].term and words[-1].term.kind == "condition")
    ):
        return False
    last_two = " ".join(piece.text for piece in words[-2:])
    kind = words[-1].term.kind if words[-1].term else None
    return kind != "procedure" and (
        kind == "anatomy"
        or words[-1].role in DEGREES
        or any(map(CUES("adjective").fullmatch, (words[-1].text, last_two)))
    )
