"""The words, limits and windows that differ between two wordings of a criterion."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from picoline.core.messages import _
from picoline.criteria.phrases import limit_phrase, window_phrase
from picoline.criteria.records import Criterion, NumericThreshold, TemporalConstraint
from picoline.studied.amendments.outline import Node
from picoline.studied.amendments.records import Span, ValueChange, WordChange
from picoline.studied.amendments.tokens import Token, Wording

_T = TypeVar("_T")
_Range = tuple[int, int, int, int]
# Aligning is quadratic at worst, so a longer stretch is shown as one change.
_LONGEST_ALIGNED = 600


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
