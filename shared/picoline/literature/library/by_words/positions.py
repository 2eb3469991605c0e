"""Where phrases stand in a text: for what the index can only narrow down, and for ranking."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from picoline.core.errors import TooLargeError
from picoline.core.messages import _
from picoline.literature.library.by_words.words import fits, patterns, stem
from picoline.search.syntax.tree import Near, Node, Term, children, walk

Span = tuple[int, int]
Words = tuple[str, ...]
_MOST_ARRANGEMENTS = 50_000


class Finder:
    """Finds many phrases in one pass. Each distinct word is compared with the patterns only once."""

    def __init__(self, phrases: Iterable[Words]) -> None:
        self._starting: dict[str, list[Words]] = defaultdict(list)
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        for phrase in filter(None, dict.fromkeys(phrases)):
            self._starting[phrase[0]].append(phrase)
            for pattern in phrase:
                self._by_stem[stem(pattern)].add(pattern)
        self._stem_lengths = sorted({len(start) for start in self._by_stem})
        self._seen: set[str] = set()
        self._fitting: dict[str, set[str]] = {}

    def find(self, words: Sequence[str]) -> dict[Words, list[Span]]:
        for word in set(words) - self._seen:
            self._learn(word)
        fitting = self._fitting
        found: dict[Words, list[Span]] = defaultdict(list)
        for start in [place for place, word in enumerate(words) if word in fitting]:
            for first in fitting[words[start]]:
                for phrase in self._starting.get(first, ()):
                    end = start + len(phrase)
                    if end <= len(words) and all(
                        phrase[step] in fitting.get(words[start + step], ()) for step in range(1, len(phrase))
                    ):
                        found[phrase].append((start, end))
        return found

    def _learn(self, word: str) -> None:
        self._seen.add(word)
        stems = (word[:length] for length in self._stem_lengths if length <= len(word))
        if fitting := {each for start in stems for each in self._by_stem.get(start, ()) if fits(each, word)}:
            self._fitting[word] = fitting


class Locator:
    """Tells whether one value of a field has a phrase, or words near each other."""

    def __init__(self, node: Term | Near) -> None:
        self._node = node
        self._phrases = {part: patterns(part.words) for part in walk(node) if isinstance(part, Term)}
        self._finder = Finder(self._phrases.values())

    def is_in(self, words: Sequence[str]) -> bool:
        found = self._finder.find(words)
        return bool(found and self._spans(self._node, found))

    def _spans(self, node: Node, found: dict[Words, list[Span]]) -> list[Span]:
        if isinstance(node, Term):
            return found.get(self._phrases[node], [])
        parts = [self._spans(part, found) for part in children(node)]
        return (
            _near(parts, node)
            if isinstance(node, Near)
            else sorted({span for part in parts for span in part})
        )


def _near(parts: list[list[Span]], node: Near) -> list[Span]:
    """Builds each stretch from left to right, so that no word stands for two operands."""
    if not all(parts):
        return []
    # A state is its start, its end, the other words inside it, and the operands still to place.
    everyone = tuple(range(len(parts)))
    states = {
        (start, end, 0, rest)
        for next_, rest in _choices(everyone, parts, node)
        for start, end in parts[next_]
    }
    for _part in parts[1:]:
        if len(states) > _MOST_ARRANGEMENTS:
            raise TooLargeError(_("A proximity search has too many words. Use fewer, or a smaller distance."))
        states = {
            (start, stop, gaps + begin - end, rest)
            for start, end, gaps, left in states
            for next_, rest in _choices(left, parts, node)
            for begin, stop in _starting_within(parts[next_], end, node.gap - gaps)
        }
    return sorted({(start, end) for start, end, *_rest in states})


def _choices(left: tuple[int, ...], parts: list[list[Span]], node: Near) -> list[tuple[int, tuple[int, ...]]]:
    """Each operand that may come next, with those left after it. Of equal operands, one is enough."""
    distinct = {tuple(parts[one]): one for one in (left[:1] if node.ordered else left)}
    return [(one, tuple(other for other in left if other != one)) for one in distinct.values()]


def _starting_within(spans: list[Span], first: int, slack: int) -> list[Span]:
    return spans[bisect_left(spans, (first,)) : bisect_left(spans, (first + slack + 1,))]
