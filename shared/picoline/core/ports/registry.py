"""A trial registry. It raises NotFoundError for what it does not have, and ServiceError for an outage."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol


class Reference(NamedTuple):
    """A paper that a study's record lists."""

    nct: str
    pmid: str
    type: str
    """RESULT, DERIVED or BACKGROUND; empty when the record does not say."""


class Registry(Protocol):
    def study(self, nct: str) -> dict[str, Any]:
        """The API v2 study record. An alias gives the record under its current number."""

    def document(self, nct: str, filename: str) -> bytes:
        """A posted PDF, by the number and file name that the study's record gives."""

    def references(self, pmids: Sequence[str]) -> list[Reference]:
        """Every place where a study lists one of these papers."""
