"""Gives each criterion of a batch its logic.

The rules' reading is never stored, so every batch has today's. A model's and a reviewer's are, and win.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from picoline.criteria.logic.reader import LogicReader
from picoline.criteria.logic.tree import Meaning
from picoline.criteria.records import Batch, Criterion
from picoline.language.clinical import Clinical


@dataclass(frozen=True)
class Meanings:
    clinical: Clinical
    abbreviations_in_source: Callable[[str, Batch], dict[str, str]]
    """For a batch that was stored without them."""

    def of_batch(self, project_id: str, batch: Batch) -> Batch:
        known = batch.abbreviations
        known = self.abbreviations_in_source(project_id, batch) if known is None else known
        return batch.model_copy(update={"criteria": self.of(batch.criteria, known), "abbreviations": known})

    def of(self, criteria: Sequence[Criterion], abbreviations: Mapping[str, str]) -> list[Criterion]:
        read = LogicReader(self.clinical).read(criteria, abbreviations)
        return [
            each.model_copy(update={"meaning": each.meaning or Meaning(logic=read[each.id])})
            for each in criteria
        ]
