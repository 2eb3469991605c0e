"""A batch's criteria as a tree, with what is needed to recognise each in another document."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from picoline.criteria.records import Criterion
from picoline.studied.amendments.cohorts import Heading, heading_of
from picoline.studied.amendments.tokens import Wording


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
