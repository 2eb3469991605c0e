"""Texts as vectors, and the place where a project's vectors are kept."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

Vector = Sequence[float]
"""Of length 1, so that the dot product of two is their cosine."""
MAX_NEIGHBOURS = 1_000
"""The most that Firestore returns from a vector search."""


class Embedder(Protocol):
    """A failure is raised as a PicolineError that names its cause."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Hexadecimal. Only vectors made under the same fingerprint can be compared."""

    def documents(self, texts: Sequence[str]) -> list[Vector]: ...

    def question(self, text: str) -> Vector: ...


class Shelf(NamedTuple):
    """One project's vectors from one model."""

    project_id: str
    fingerprint: str


class Embedded(NamedTuple):
    digest: str
    """Of the text, so that a change to another field costs no new vector."""
    vector: Vector


class Neighbour(NamedTuple):
    id: str
    similarity: float


class Vectors(Protocol):
    """Every method raises ServiceError when storage cannot be reached."""

    def cursor(self, shelf: Shelf) -> str | None:
        """The last of the library's changes that the shelf has taken in."""

    def digests(self, shelf: Shelf, ids: Sequence[str]) -> dict[str, str]: ...

    def save(
        self, shelf: Shelf, changes: Mapping[str, Embedded | None], *, after: str | None, cursor: str
    ) -> None:
        """All or nothing; None removes. Raises ConflictError when the shelf's cursor is no longer `after`."""

    def count(self, shelf: Shelf) -> int: ...

    def nearest(self, shelf: Shelf, vector: Vector, limit: int) -> list[Neighbour]:
        """Most similar first."""
