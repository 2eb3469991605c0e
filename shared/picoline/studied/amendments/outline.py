"""A batch's criteria as a tree, with what is needed to recognise each in another document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from picoline.criteria.records import CriteriaType, Criterion
from picoline.criteria.structure.footnotes import footnotes_of
from picoline.language.cues import Cues
from picoline.studied.amendments.tokens import Wording

CUES = Cues(__file__)
_NUMBERING = re.compile(
    r"^(?:section )?(?:[A-Z]?\.?\d+(?:\.\d+)*[.):]?|[A-Z][.)]|[IVX]+[.)])\s+", re.IGNORECASE
)


@dataclass(frozen=True)
class Heading:
    words: tuple[str, ...]
    """Without its number and the words that any such heading has."""
    names_cohort: bool
    is_topic: bool
    """It only sorts criteria by subject, as "Laboratory" does."""

    def differs_from(self, other: "Heading") -> bool:
        if self.words == other.words:
            return False
        if self.names_cohort or other.names_cohort:
            return self._without_topics() != other._without_topics()
        return all(heading.words and not heading.is_topic for heading in (self, other))

    def _without_topics(self) -> list[str]:
        return [word for word in self.words if not CUES("topic").fullmatch(word)]


@lru_cache(maxsize=256)
def heading_of(section: str | None, criteria_type: CriteriaType) -> Heading:
    implied = "all" if criteria_type == "inclusion" else "any"
    words: list[str] = []
    for part in (section or "").split(" > "):
        # "Cohort A" and "Part I" keep their letter; "a" as an article is rare in a heading.
        keys = Wording.of(_NUMBERING.sub("", part)).keys
        words += [key for key in keys if key != implied and not CUES("any_heading").fullmatch(key)]
    is_topic = bool(words) and all(map(CUES("topic").fullmatch, words))
    return Heading(tuple(words), any(map(CUES("cohort").fullmatch, words)), is_topic)


@dataclass(eq=False)
class Node:
    criterion: Criterion
    position: int
    wording: Wording
    heading: Heading
    parent: "Node | None"
    children: list["Node"] = field(default_factory=list)
    siblings: list["Node"] = field(default_factory=list)
    """The list that it stands in, itself included."""
    list_links: frozenset[str] = frozenset()
    content: int = 0
    """Equal for equal words with equal sub-items, in whatever order."""
    partner: "Node | None" = None
    """The same criterion in the other document."""

    @property
    def link(self) -> str | None:
        return self.wording.link.key if self.wording.link else None

    @property
    def section(self) -> tuple[str, str | None]:
        return self.criterion.criteria_type, self.criterion.source_section

    @property
    def footnotes(self) -> list[str]:
        """Those that it cites itself."""
        inherited = footnotes_of(self.parent.criterion) if self.parent else []
        return [note for note in footnotes_of(self.criterion) if note not in inherited]

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent


def outline(criteria: Sequence[Criterion]) -> list[Node]:
    """In document order, so a parent comes before its sub-items."""
    nodes: dict[str, Node] = {}
    lists: dict[object, list[Node]] = defaultdict(list)
    for position, criterion in enumerate(criteria):
        parent = nodes.get(criterion.parent_id or "")
        heading = heading_of(criterion.source_section, criterion.criteria_type)
        node = nodes[criterion.id] = Node(criterion, position, Wording.of(criterion.text), heading, parent)
        node.siblings = lists[parent or node.section]
        node.siblings.append(node)
        if parent:
            parent.children = node.siblings
    for siblings in lists.values():
        links = frozenset(node.link for node in siblings if node.link)
        for node in siblings:
            node.list_links = links
    for node in reversed(nodes.values()):
        node.content = hash((node.wording.keys, *sorted(child.content for child in node.children)))
    return list(nodes.values())
