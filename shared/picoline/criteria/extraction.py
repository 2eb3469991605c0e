"""From a document's pages to annotated criteria."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from picoline.core.ports.pages import PagedDocument
from picoline.criteria.annotating import RULES, Annotator
from picoline.criteria.intake.abbreviations import defining_pages, used_in
from picoline.criteria.intake.description import Description
from picoline.criteria.records import Criterion, Item, TokenUsage
from picoline.criteria.rules import RulesAnnotator
from picoline.criteria.structure import Cut, cut_criteria
from picoline.criteria.structure.footnotes import doubt_footnoted


@dataclass(frozen=True)
class Reading:
    """A document, and what is known of it before its criteria are looked for."""

    document: PagedDocument
    description: Description
    known_criteria: bool = False
    """True for a registry's eligibility field, which needs no heading to be criteria."""
    notes_of: Callable[[Item], Iterable[str]] = lambda _item: ()
    """The footnotes that an item cites, where the document holds them apart from its pages."""

    def cut(self) -> Cut:
        cut = cut_criteria(self.document, known_criteria=self.known_criteria)
        doubt_footnoted(cut.items, self.notes_of)
        return cut

    def abbreviations(self, items: Sequence[Item]) -> tuple[dict[str, str], list[str]]:
        """Those that the document defines and the items use, and warnings."""
        pages, warnings = defining_pages(self.document, items)
        return used_in(items, [*pages, self.description.title or "", self.description.summary]), warnings


@dataclass(frozen=True)
class Extraction:
    criteria: list[Criterion]
    summary: str
    warnings: list[str]
    usage: TokenUsage = field(default_factory=TokenUsage)
    engine: str = RULES


class Extractor(Protocol):
    @property
    def annotator(self) -> Annotator: ...

    def extract(self, reading: Reading) -> Extraction: ...


class RulesExtractor:
    annotator = RulesAnnotator()

    def extract(self, reading: Reading) -> Extraction:
        cut = reading.cut()
        annotated = self.annotator.annotate(cut.items)
        return Extraction(annotated.criteria, reading.description.summary, cut.warnings + annotated.warnings)
