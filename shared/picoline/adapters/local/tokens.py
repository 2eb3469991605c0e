"""Bearer tokens for the local server, signed with a secret that never leaves the home folder."""

import os
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

import jwt

from picoline.core.errors import InputError, NotSignedInError, ServiceError
from picoline.core.messages import _

MAX_USER_LENGTH = 200
_AUDIENCE = "picoline-local"
_SECRET_BYTES = 32
_ADVICE = _("Open the link that `picoline serve` prints, or get a bearer token with `picoline token USER`.")


class LocalTokens:
    def __init__(self, home: Path) -> None:
        self._path = home / "token-secret"

    def mint(self, user: str, lifetime: timedelta = timedelta(days=30)) -> str:
        user = user.strip()
        if not (0 < len(user) <= MAX_USER_LENGTH and user.isprintable()):
            raise InputError(
                _("A user's name must have 1 to {most} printable characters.", most=MAX_USER_LENGTH)
            )
        claims = {"sub": user, "aud": _AUDIENCE, "exp": datetime.now(UTC) + lifetime}
        return jwt.encode(claims, self._secret, algorithm="HS256")

    def user(self, headers: Mapping[str, str]) -> str:
        scheme, _space, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise NotSignedInError(_("Not signed in. {reason}", reason=_ADVICE))
        try:
            claims = jwt.decode(
                token.strip(),
                self._secret,
                ["HS256"],
                audience=_AUDIENCE,
                options={"require": ["exp", "sub"]},
            )
        except jwt.ExpiredSignatureError as error:
            raise NotSignedInError(_("The token has expired. {reason}", reason=_ADVICE)) from error
        except jwt.InvalidTokenError as error:
            raise NotSignedInError(_("The token is not valid. {reason}", reason=_ADVICE)) from error
        return str(claims["sub"])

    @cached_property
    def _secret(self) -> bytes:
        try:
            if not self._path.exists():
                self._create_secret()
            secret = self._path.read_bytes()
        except OSError as error:
            raise ServiceError(
                _("Cannot use {path}: {cause}.", path=self._path, cause=error.strerror)
            ) from error
        if len(secret) < _SECRET_BYTES:
            raise ServiceError(
                _("{path} is damaged. Delete it, and a new one will be made.", path=self._path)
            )
        return secret

    def _create_secret(self) -> None:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The draft is private from the start, and a link appears whole or not at all. The first one wins.
        with tempfile.NamedTemporaryFile(dir=self._path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_hex(_SECRET_BYTES).encode())
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, self._path)
