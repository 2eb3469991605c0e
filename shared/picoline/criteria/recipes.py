"""Tells a batch that another version of the code made."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import picoline_prompts
from picoline.core.fingerprint import fingerprint
from picoline.core.messages import _
from picoline.core.ports.pages import PdfReader
from picoline.core.ports.word import WordReader
from picoline.core.storage import derived_id
from picoline.criteria.intake.protocols import StoredBatch
from picoline.criteria.records import Batch

_SHAPED_BY = (
    *("criteria", "language", "core/prompting.py"),
    *(f"core/files/{name}.py" for name in ("decoding", "markdown", "numerals", "signs")),
    *(f"core/ports/{name}.py" for name in ("model", "pages", "registry", "vocabulary", "word")),
)
"""The PDF and Word readers have versions of their own."""

STALE = _(
    "Another version of Picoline extracted these criteria, and this one may read them differently. "
    "Extract them again on their review page, or with `picoline extract`."
)


@cache
def code_fingerprint() -> str:
    """Changes with any rule, cue word or prompt, so that an upgrade notices the batches it might correct."""
    return fingerprint(*_SHAPED_BY, Path(picoline_prompts.__file__).parent, without=("review",))


@dataclass(frozen=True)
class Recipes:
    pdf: PdfReader
    word: WordReader

    def of(self, engine: str) -> str:
        return derived_id(code_fingerprint(), self.pdf.version, self.word.version, engine)

    def as_shown(self, stored: StoredBatch) -> Batch:
        """With a warning if it is stale. Which engine is set up now has no part in that."""
        batch = stored.batch
        if stored.recipe == self.of(batch.extraction_model):
            return batch
        return batch.model_copy(update={"warnings": [*batch.warnings, STALE]})


def is_stale(shown: Batch) -> bool:
    return STALE in shown.warnings
