"""What a record says about each concept of a query, and what kind of paper it is."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from picoline.core.ports.fulltext import Column, Index
from picoline.language.cues import Cues
from picoline.literature.library.by_words import fields
from picoline.literature.library.by_words.matching import Matcher
from picoline.literature.library.by_words.positions import Finder, Words
from picoline.literature.library.by_words.words import patterns, words
from picoline.search.syntax.tree import Heading, Node, Not, Term, children

CUES = Cues(__file__)
_STUDY_SIGNS = [re.compile(f" {words} ") for words in CUES.each("study").values()]
_NO_STUDY = {part: re.compile(f" {words} ") for part, words in CUES.each("no_study").items()}
_COLUMNS = (Column.TITLE, Column.ABSTRACT, Column.KEYWORDS, Column.HEADINGS, Column.TYPES)
_CLOSE = 12
"""About half a sentence, in words."""


@dataclass(slots=True)
class Signals:
    """The lists have one value for each concept."""

    row: int
    length: int
    in_title: list[bool]
    mentions: list[int]
    indexed: list[bool]
    closeness: float
    """The share of the concepts that stand close to another one."""
    study: float
    """From 0 to 1: how much the abstract reads as a report of a study."""
    no_study: bool
    """It looks like a review, a comment, a single case or a laboratory experiment."""
    terms: dict[str, float]


def read_signals(index: Index, matcher: Matcher, concepts: Sequence[Node], rows: set[int]) -> list[Signals]:
    owners: dict[Words, set[int]] = {}
    indexed: list[set[int]] = [set() for _ in concepts]
    for number, concept in enumerate(concepts):
        for leaf in wanted_leaves(concept):
            if isinstance(leaf, Heading):
                indexed[number] |= matcher.rows(leaf) & rows
            elif Column.AUTHORS not in (columns := fields.columns(leaf.fields)) or Column.TITLE in columns:
                owners.setdefault(patterns(leaf.words), set()).add(number)
    finder = Finder(owners)

    def places(text: list[str]) -> list[list[int]]:
        """Synonyms that overlap count as one mention."""
        starts: list[list[int]] = [[] for _ in concepts]
        ends = [0] * len(concepts)
        for (start, end), phrase in sorted(
            (span, key) for key, spans in finder.find(text).items() for span in spans
        ):
            for number in owners[phrase]:
                if start >= ends[number]:
                    starts[number].append(start)
                ends[number] = max(ends[number], end)
        return starts

    signals = []
    for row, (title, abstract, keywords, headings, types) in index.texts(rows, _COLUMNS):
        title_words, body = title.split(), f"{abstract} {keywords}".split()
        found = places([*title_words, "", *body])
        titled = [sum(start < len(title_words) for start in starts) for starts in found]
        padded = f" {abstract} "
        signals.append(
            Signals(
                row=row,
                length=len(body),
                in_title=[count > 0 for count in titled],
                mentions=[len(starts) - count for starts, count in zip(found, titled, strict=True)],
                indexed=[row in having for having in indexed],
                closeness=_closeness(found),
                study=sum(bool(sign.search(padded)) for sign in _STUDY_SIGNS) / len(_STUDY_SIGNS),
                no_study=bool(
                    _NO_STUDY["title"].search(f" {title} ")
                    or _NO_STUDY["type"].search(f" {types} ")
                    or _NO_STUDY["abstract"].search(padded)
                    or ("animals" in (names := headings.split()) and "humans" not in names)
                ),
                terms=_terms(title_words * 2 + body),
            )
        )
    return signals


def asks_for_no_study(concepts: Sequence[Node]) -> bool:
    """Someone who requires "mice" or "guideline" is not looking for studies of patients."""
    return any(
        all(
            _NO_STUDY["title"].search(
                f" {' '.join(words(leaf.text if isinstance(leaf, Term) else leaf.name))} "
            )
            for leaf in wanted_leaves(concept)
        )
        for concept in concepts
    )


def wanted_leaves(node: Node) -> Iterator[Term | Heading]:
    if isinstance(node, Term | Heading):
        yield node
    for part in (node.keep,) if isinstance(node, Not) else children(node):
        yield from wanted_leaves(part)


def _closeness(found: list[list[int]]) -> float:
    mentions = sorted((start, number) for number, starts in enumerate(found) for start in starts)
    close = {
        number
        for (start, one), (later, other) in pairwise(mentions)
        if one != other and later - start <= _CLOSE
        for number in (one, other)
    }
    return len(close) / len(found)


def _terms(text: list[str]) -> dict[str, float]:
    return {
        word: 1 + math.log(count)
        for word, count in Counter(text).items()
        if len(word) > 2 and not word.isdigit()
    }
