"""Files too large for a record."""

from typing import Protocol


class Blobs(Protocol):
    """Names are slash-separated paths. Every method raises ServiceError when storage cannot be reached."""

    def uri(self, name: str) -> str: ...

    def put(self, name: str, content: bytes) -> None:
        """A reader sees the old content or the new, never a part."""

    def get(self, uri: str) -> bytes:
        """Raises NotFoundError when it is absent, and InputError for a URI outside this storage."""

    def delete_folder(self, folder: str) -> None:
        """Remove everything named `folder/…`."""
