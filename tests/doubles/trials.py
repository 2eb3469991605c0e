"""Trials written as a few lines, with their logic read by the real rules."""

import tempfile
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from picoline.adapters.mesh import MeshIndex
from picoline.criteria.logic.meanings import Meanings
from picoline.criteria.records import Batch, Criterion
from picoline.criteria.rules import annotate_text
from picoline.language.clinical import Clinical
from picoline.language.concepts import Concepts
from picoline.studied.records import Trial


@cache
def clinical_terms():
    return Clinical(Concepts(MeshIndex(Path(tempfile.gettempdir(), "no-updated-mesh-here"))))


def trial(*lines, name="A", registry=None, abbreviations=None, **fields):
    """A line starts with + (inclusion), - (exclusion) or > (sub-item), and may end with |logic."""
    criteria, parent = [], None
    for number, line in enumerate(lines):
        text, _, logic = line[2:].partition("|")
        criterion = Criterion(
            id=str(number),
            parent_id=parent.id if line[0] == ">" else None,
            text=text,
            criteria_type={"+": "inclusion", "-": "exclusion"}.get(line[0]) or parent.criteria_type,
            logic=logic or None,
            page=number + 1,
            confidence=1,
            **annotate_text(text).model_dump() | fields,
        )
        criteria.append(criterion)
        parent = parent if line[0] == ">" else criterion
    batch = Batch(
        batch_id=name,
        protocol_id=name,
        title=name,
        protocol_summary="",
        extraction_model="rules",
        source=name,
        source_kind="text",
        created_at=datetime.now(UTC),
        registry_limits=registry,
        abbreviations=abbreviations or {},
        criteria=criteria,
    )
    return Trial(name, Meanings(clinical_terms(), None).of_batch("project", batch))
