"""The bucket that people and other systems drop protocols into. There is none on a laptop."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class SignedUpload:
    url: str
    headers: dict[str, str]
    """The PUT must send exactly these."""
    expires_at: datetime


class Inbox(Protocol):
    """Every method raises ServiceError when storage cannot be reached."""

    @property
    def bucket(self) -> str: ...

    def read(self, name: str, generation: str | None, *, max_bytes: int) -> bytes:
        """Raises NotFoundError when that version is gone, and TooLargeError without downloading it."""

    def sign_upload(self, name: str, *, content_type: str, max_bytes: int) -> SignedUpload: ...

    def delete_folder(self, folder: str) -> None: ...
