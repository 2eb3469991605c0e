"""Who is calling."""

from collections.abc import Mapping
from typing import Protocol


class Identity(Protocol):
    def user(self, headers: Mapping[str, str]) -> str:
        """The caller's stable name, from request headers keyed in lower case.

        Raises NotSignedInError, AccessDeniedError, or ServiceError when signing keys cannot be fetched.
        """
