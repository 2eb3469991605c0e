"""What both standards need from a batch: its live criteria as a tree, and what to say about them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from picoline.criteria.phrases import (
    LOGIC,
    flag_phrase,
    in_doubt,
    paths,
    registry_phrase,
    review_lines,
    status_phrase,
)
from picoline.criteria.records import Batch, Criterion

Json = dict[str, Any]

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Node:
    criterion: Criterion
    name: str
    """Such as "Inclusion 4 › b"."""
    children: list["Node"] = field(default_factory=list)

    def family(self) -> Iterator["Node"]:
        """Itself and all under it, in document order."""
        yield self
        for child in self.children:
            yield from child.family()


def outline(batch: Batch) -> list[Node]:
    labels = paths(batch.with_rejected())
    nodes = {
        c.id: Node(c, f"{c.criteria_type.capitalize()} {' › '.join(labels[c.id])}") for c in batch.criteria
    }
    roots: list[Node] = []
    for node in nodes.values():
        parent = nodes.get(node.criterion.parent_id or "")
        (parent.children if parent else roots).append(node)
    return roots


def legal(text: str) -> str:
    """Neither standard allows control characters. Each leaves a mark, so that no two digits join."""
    return _FORBIDDEN_IN_XML.sub("\ufffd", text)


def batch_notes(batch: Batch) -> list[str]:
    notes = [f"Read from {batch.source} by Picoline ({batch.extraction_model}); {status_phrase(batch)}."]
    if limits := registry_phrase(batch.registry_limits):
        notes.append(f"The registry's own fields: {limits}.")
    if batch.rejected_criteria:
        notes.append(f"Criteria rejected in review and left out: {len(batch.rejected_criteria)}.")
    numbered = [(c.criteria_type, c.label) for c in batch.criteria if c.label and not c.parent_id]
    if len(set(numbered)) < len(numbered):
        notes.append("The numbering restarts. Some lists may apply to one cohort only: see their sections.")
    return notes + [f"Warning: {warning}" for warning in batch.warnings]


def criterion_notes(node: Node) -> list[str]:
    """Where it stands in the source, any doubt that is still open, and its review."""
    criterion = node.criterion
    place = (node.name, criterion.page and f"page {criterion.page}", criterion.source_section)
    doubts = [f"Check: {flag_phrase(flag)}" for flag in criterion.flags] if in_doubt(criterion) else []
    return [", ".join(part for part in place if part), *doubts, *review_lines(criterion)]


def sub_item_notes(nodes: Iterable[Node]) -> list[str]:
    """For sub-items that are printed as a list."""
    return [f"Sub-items of {n.name}: {LOGIC[n.criterion.logic]}" for n in nodes if n.criterion.logic]
