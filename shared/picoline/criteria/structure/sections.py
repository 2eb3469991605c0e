"""What finding and cutting hand to each other and to the pipeline."""

from dataclasses import dataclass, field

from picoline.core.ports.pages import Line
from picoline.criteria.records import CriteriaType, Item


@dataclass(frozen=True)
class Section:
    """The lines under one inclusion or exclusion heading, page furniture removed."""

    criteria_type: CriteriaType
    heading: str
    lines: tuple[Line, ...]
    paginated: bool = True
    """False for plain text, whose items have no page and no boxes."""
    flags: tuple[str, ...] = ()
    """Reasons for doubt that hold for every item in the section."""


@dataclass(frozen=True)
class Cut:
    items: list[Item]
    """Flat, in document order, with ids c1, c2…"""
    warnings: list[str] = field(default_factory=list)
