"""Gives each criterion of a batch its logic.

The rules' reading is never stored, so every batch has today's. A model's and a reviewer's are, and win.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from picoline.criteria.logic.reader import LogicReader
from picoline.criteria.logic.tree import Meaning
from picoline.criteria.records import Batch, Criterion
from picoline.language.clinical import Clinical
from picoline.language.measures import measure_of


@dataclass(frozen=True)
class Meanings:
    clinical: Clinical
    abbreviations_in_source: Callable[[str, Batch], dict[str, str]]
    """For a batch that was stored without them."""

    def of_batch(self, project_id: str, batch: Batch) -> Batch:
        known = batch.abbreviations
        known = self.abbreviations_in_source(project_id, batch) if known is None else known
        criteria = self.of(batch.criteria, self._initials(batch.title) | known)
        return batch.model_copy(update={"criteria": criteria, "abbreviations": known})

    def _initials(self, title: str) -> dict[str, str]:
        """Criteria often use those of the trial's own disease without defining them."""
        names = [
            title[found.start : found.end]
            for found in self.clinical.find(title[:400])
            if found.term.kind == "condition"
        ]
        initials = {
            "".join(word[0] for word in name.replace("-", " ").upper().split()): name for name in names
        }
        return {short: name for short, name in initials.items() if len(short) > 1 and not measure_of(short)}

    def of(self, criteria: Sequence[Criterion], abbreviations: Mapping[str, str]) -> list[Criterion]:
        read = LogicReader(self.clinical).read(criteria, abbreviations)
        return [
            each.model_copy(update={"meaning": each.meaning or Meaning(logic=read[each.id])})
            for each in criteria
        ]
