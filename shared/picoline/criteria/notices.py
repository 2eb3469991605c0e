"""Batch warnings that name the criteria they concern."""

from collections.abc import Sequence

from picoline.criteria.flags import Flag
from picoline.criteria.records import Criterion

_MOST_NAMED = 20


def unaccounted_numbers(criteria: Sequence[Criterion]) -> list[str]:
    named = name_flagged(criteria, Flag.UNACCOUNTED_NUMBER)
    return [f"A number that no threshold or time window accounts for stands in {named}."] if named else []


def name_flagged(criteria: Sequence[Criterion], flag: Flag) -> str:
    by_id: dict[str | None, Criterion] = {criterion.id: criterion for criterion in criteria}
    flagged = [criterion for criterion in criteria if flag.among(criterion.flags)]
    rest = f" and {len(flagged) - _MOST_NAMED} more" if len(flagged) > _MOST_NAMED else ""
    return ", ".join(_place(criterion, by_id) for criterion in flagged[:_MOST_NAMED]) + rest


def _place(criterion: Criterion, by_id: dict[str | None, Criterion]) -> str:
    """How a reader finds the item: "exclusion 4.b", or its opening words where it has no label."""
    family = [criterion]
    while len(family) < 8 and (parent := by_id.get(family[0].parent_id)):
        family.insert(0, parent)
    labels = ".".join(member.label for member in family if member.label)
    words = " ".join(criterion.text[:60].split()[:4])
    opening = "" if criterion.label else f'"{words}…" ({criterion.id})'
    return " ".join(filter(None, [criterion.criteria_type, labels, opening]))
