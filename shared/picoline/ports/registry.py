"""A trial registry. Both calls raise NotFoundError for what it does not have, ServiceError for an outage."""

from typing import Any, Protocol


class Registry(Protocol):
    def study(self, nct: str) -> dict[str, Any]:
        """The API v2 study record. An alias gives the record under its current number."""

    def document(self, nct: str, filename: str) -> bytes:
        """A posted PDF, by the number and file name that the study's record gives."""
