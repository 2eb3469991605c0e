"""Turns paired criteria into changes, one for each edit, and carries reviews over what is unchanged."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TypeVar

from picoline.core.messages import _
from picoline.criteria.phrases import LOGIC, limit_phrase, registry_phrase, window_phrase
from picoline.criteria.records import Batch, Criterion, NumericThreshold, TemporalConstraint
from picoline.criteria.review.carrying import Carried
from picoline.criteria.review.service import Reviews
from picoline.studied.amendments.outline import Node, outline
from picoline.studied.amendments.pairing import pair
from picoline.studied.amendments.records import (
    Aspect,
    Change,
    Diff,
    Move,
    Side,
    Span,
    ValueChange,
    WordChange,
)
from picoline.studied.amendments.tokens import Token, Wording

REGISTRY_NOTICE = _(
    "A registry entry usually lists only the main criteria, in its own words, and may join several "
    "in one. A criterion found only in the protocol need not have been added or dropped."
)

_T = TypeVar("_T")
_Range = tuple[int, int, int, int]
# Aligning is quadratic at worst, so a longer stretch is shown as one change.
_LONGEST_ALIGNED = 600


class Comparison:
    """Of two batches as extracted. A reviewer's edits are not what the documents say."""

    def __init__(self, old: Batch, new: Batch) -> None:
        self._batches = old, new
        self._paraphrased = (old.source_kind == "registry") != (new.source_kind == "registry")
        self._old, self._new = outline(old.criteria), outline(new.criteria)
        pair(self._old, self._new, paraphrased=self._paraphrased)
        self._strays = _strays(self._new)
        self._changes: dict[Node, Change] = {}
        for node in self._old:
            if node.partner is None:
                self._changes[node] = Change(kind="removed", old=node.criterion)
        for node in reversed(self._new):  # Sub-items first: their changes may explain the parent's.
            if node.partner is None:
                self._changes[node] = Change(kind="added", new=node.criterion)
            elif change := self._change(node.partner, node):
                self._changes[node] = change

    def diff(self) -> Diff:
        old, new = self._batches
        warnings = [REGISTRY_NOTICE] if self._paraphrased else []
        if old.nct and new.nct and old.nct != new.nct:
            warnings.append(
                _("These documents name different trials: {old} and {new}.", old=old.nct, new=new.nct)
            )
        if old.registry_limits and new.registry_limits and old.registry_limits != new.registry_limits:
            fields = value_change(registry_phrase(old.registry_limits), registry_phrase(new.registry_limits))
            warnings.append(_("The registry's own fields changed: {phrase}.", phrase=fields.summary))
        warnings += [_("Old: {reason}", reason=text) for text in old.warnings] + [
            _("New: {reason}", reason=text) for text in new.warnings
        ]
        return Diff(
            changes=[self._changes[node] for node in self._in_order() if node in self._changes],
            unchanged=sum(node not in self._changes for node in self._new),
            old=_side(old),
            new=_side(new),
            warnings=warnings,
        )

    def untouched(self) -> dict[str, str]:
        """Old id to new id, where the criterion, all above it and all below it are unchanged."""
        touched = set(self._changes)
        for node in self._changes:
            touched.update(node.ancestors(), node.partner.ancestors() if node.partner else ())
        return {
            old.criterion.id: new.criterion.id
            for new in self._new
            if (old := new.partner) and old not in touched and new not in touched
            if not any(above in self._changes for above in new.ancestors())
        }

    def _in_order(self) -> list[Node]:
        places = {node: (node.position, 0) for node in self._new}
        last = -1
        for node in self._old:
            if node.partner is None:
                places[node] = (last, 1)
            elif node.partner.criterion.criteria_type == node.criterion.criteria_type:
                last = node.partner.position
        return sorted(places, key=places.__getitem__)

    def _change(self, old: Node, new: Node) -> Change | None:
        words = changed_words(old, new, with_link=_link_changed(old, new))
        structure = [*self._moves(old, new), *_changed_footnotes(old, new)]
        was, now = old.criterion, new.criterion
        if was.logic and now.logic and was.logic != now.logic:
            # Logic is read from the sub-items' "and" or "or" too, and such an edit is reported there.
            below = (child.partner or child for child in old.children)
            if words or structure or not any(node in self._changes for node in (*below, *new.children)):
                structure.append(_move("logic", LOGIC[was.logic], LOGIC[now.logic]))
        if not words and not structure:
            return None
        change = Change(kind="changed", old=was, new=now, words=words, structure=structure)
        if words:
            change.limits, change.windows = changed_limits(was, now), changed_windows(was, now)
        return change

    def _moves(self, old: Node, new: Node) -> Iterator[Move]:
        if old.parent and new.parent and old.parent.partner is new.parent:
            return  # It goes where its parent goes.
        was, now = old.criterion, new.criterion
        if was.criteria_type != now.criteria_type:
            yield _move("criteria_type", was.criteria_type, now.criteria_type)
        if old.parent or new.parent:
            yield _move("parent", *(n.parent.criterion.text if n.parent else None for n in (old, new)))
        if self._paraphrased:  # A registry entry drops most headings.
            moved = old.heading.names_cohort and new.heading.names_cohort
            moved = moved and old.heading.differs_from(new.heading)
        else:
            moved = new in self._strays or old.heading.differs_from(new.heading)
        if moved:
            yield _move("cohort", was.source_section, now.source_section)


def _move(aspect: Aspect, old: str | None, new: str | None) -> Move:
    return Move(aspect=aspect, **dict(value_change(old, new)))


def _changed_footnotes(old: Node, new: Node) -> Iterator[Move]:
    """A footnote is wording too, though no part of `text`."""
    was, now = (" ".join(node.footnotes) for node in (old, new))
    if Wording.of(was).keys != Wording.of(now).keys:
        yield _move("text", was or None, now or None)


def _link_changed(old: Node, new: Node) -> bool:
    if old.link == new.link:
        return False
    if old.link and new.link:
        return True
    bare, link = (new, old.link) if old.link else (old, new.link)
    if bare is bare.siblings[-1]:
        return False
    if bare.list_links:
        return bare.list_links != {link}
    if bare.parent:
        return link != {"all": "and", "any": "or", "except": "or"}.get(bare.parent.criterion.logic or "")
    return link != ("and" if bare.criterion.criteria_type == "inclusion" else "or")


def _strays(new: list[Node]) -> set[Node]:
    """Criteria that left their list for another that both documents have, whatever the two are headed."""
    routes = {
        node: (old.section, node.section)
        for node in new
        if (old := node.partner) and not node.parent and not old.parent
        if old.section[0] == node.section[0]
        if not any(n.heading.is_topic for n in (old, node))
    }
    counts = Counter(routes.values())
    sources, targets, crossing = set(), set(), set()
    for source, target in sorted(counts, key=lambda route: (route[0] != route[1], -counts[route])):
        if source in sources and target in targets:
            crossing.add((source, target))
        sources.add(source)
        targets.add(target)
    return {node for node, route in routes.items() if route in crossing}


def _side(batch: Batch) -> Side:
    return Side.model_validate({**dict(batch), "criteria_count": len(batch.criteria)})


@dataclass(frozen=True)
class Amendments:
    reviews: Reviews

    def diff(self, project_id: str, old_id: str, new_id: str) -> Diff:
        return self._compare(project_id, old_id, new_id).diff()

    def carry_reviews(self, project_id: str, old_id: str, new_id: str, by: str) -> Carried:
        untouched = self._compare(project_id, old_id, new_id).untouched()
        return self.reviews.carry_over(project_id, old_id, new_id, untouched, by)

    def _compare(self, project_id: str, old_id: str, new_id: str) -> Comparison:
        old, new = (self.reviews.extracted_batch(project_id, key) for key in (old_id, new_id))
        return Comparison(old, new)


def changed_words(old: Node, new: Node, *, with_link: bool) -> list[WordChange]:
    was, now = list(old.wording.tokens), list(new.wording.tokens)
    old_keys, new_keys = (
        list(old.wording.keys_beside(new.wording)),
        list(new.wording.keys_beside(old.wording)),
    )
    for node, tokens, keys in ((old, was, old_keys), (new, now, new_keys)):
        if with_link and node.wording.link:
            tokens.append(node.wording.link)
            keys.append(node.wording.link.key)
    return [
        WordChange(old=_span(old.criterion.text, was, a, b), new=_span(new.criterion.text, now, c, d))
        for a, b, c, d in _differing(old_keys, new_keys)
    ]


def changed_in_footnote(move: Move) -> list[WordChange]:
    """The spans are in its `old` and `new`."""
    was, now = move.old or "", move.new or ""
    old, new = Wording.of(was), Wording.of(now)
    return [
        WordChange(old=_span(was, old.tokens, a, b), new=_span(now, new.tokens, c, d))
        for a, b, c, d in _differing(old.keys, new.keys)
    ]


def changed_limits(old: Criterion, new: Criterion) -> list[ValueChange]:
    def meaning(limit: NumericThreshold) -> Hashable:
        ends = (limit.lower_inclusive, limit.upper_inclusive)
        return limit.comparator, limit.value, limit.upper_value, ends, Wording.of(limit.unit or "").keys

    changes = []
    was, now = _unshared(old.numeric_thresholds, new.numeric_thresholds, meaning)
    for limit in was:
        twin = next((other for other in now if _variable(other) == _variable(limit)), None)
        if twin is None and len(was) == len(now) == 1:
            twin = now[0]
        if twin is None:
            changes.append(value_change(limit_phrase(limit), None))
            continue
        now.remove(twin)
        short = twin.model_copy(update={"variable": None}) if _variable(twin) == _variable(limit) else twin
        change = value_change(limit_phrase(limit), limit_phrase(short))
        changes.append(change.model_copy(update={"new": limit_phrase(twin)}))
    return changes + [value_change(None, limit_phrase(limit)) for limit in now]


def changed_windows(old: Criterion, new: Criterion) -> list[ValueChange]:
    def meaning(window: TemporalConstraint) -> Hashable:
        return window.relation, Wording.of(f"{window.duration} {window.reference_point or ''}").keys

    was, now = _unshared(old.temporal_constraints, new.temporal_constraints, meaning)
    if len(was) == len(now):
        return [value_change(window_phrase(a), window_phrase(b)) for a, b in zip(was, now, strict=True)]
    gone = [value_change(window_phrase(window), None) for window in was]
    return gone + [value_change(None, window_phrase(window)) for window in now]


def value_change(old: str | None, new: str | None) -> ValueChange:
    summary = _("{old_phrase} → {new_phrase}", old_phrase=old or _("none"), new_phrase=new or _("none"))
    return ValueChange(old=old, new=new, summary=summary)


def _variable(limit: NumericThreshold) -> str:
    return (limit.variable or "").casefold()


def _unshared(old: list[_T], new: list[_T], meaning: Callable[[_T], Hashable]) -> tuple[list[_T], list[_T]]:
    """Order counts, or two limits that swapped their values would cancel out."""
    ranges = _differing(list(map(meaning, old)), list(map(meaning, new)))
    was = [value for a, b, _, _ in ranges for value in old[a:b]]
    now = [value for _, _, c, d in ranges for value in new[c:d]]
    if len(old) == len(new) and Counter(map(meaning, was)) == Counter(map(meaning, now)):
        unequal = [(a, b) for a, b in zip(old, new, strict=True) if meaning(a) != meaning(b)]
        return [a for a, _ in unequal], [b for _, b in unequal]
    return was, now


def _differing(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[_Range]:
    shortest = min(len(old), len(new))
    start = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - start) if old[-1 - n] != new[-1 - n]), shortest - start)
    was, now = old[start : len(old) - tail], new[start : len(new) - tail]
    if max(len(was), len(now)) > _LONGEST_ALIGNED:
        return [(start, start + len(was), start, start + len(now))]
    return [
        (start + a, start + b, start + c, start + d)
        for tag, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
        if tag != "equal"
    ]


def _span(text: str, tokens: Sequence[Token], first: int, past: int) -> Span:
    if first == past:
        place = tokens[first - 1].end if first else 0
        return Span(start=place, end=place, text="")
    start, end = tokens[first].start, tokens[past - 1].end
    return Span(start=start, end=end, text=text[start:end])
