"""Every setting, read from environment variables in this one place."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from picoline.core.errors import InputError
from picoline.core.messages import _

_EMBEDDING_REGIONS = {"global": "us-central1", "us": "us-central1", "eu": "europe-west4"}
"""Vertex AI serves embeddings only from regions. Each lies inside the location that it stands for."""
_QUOTES = "\"'“”„\u2018\u2019"
_GEMINI_CALLS, _GEMINI_SECONDS = 16, 60
_SERVER_CALLS, _SERVER_SECONDS = 1, 300
"""One's own server may take requests one by one, and run on a CPU."""


@dataclass(frozen=True)
class CloudSettings:
    project: str
    database: str
    data_bucket: str
    upload_bucket: str
    jobs_topic: str
    events_topic: str
    signer_email: str | None = None
    """The service account that signs upload URLs."""


@dataclass(frozen=True)
class AccessSettings:
    firebase_project: str | None = None
    google_audience: str | None = None
    iap_audience: str | None = None
    allowed_emails: tuple[str, ...] = ()
    """Addresses, or domains written as @example.org."""
    proof_account: str | None = None
    """The one account whose Google ID token is taken without a `google_audience`, for tools/prove."""
    keys_url: str | None = None
    """Replaces Google's signing keys, for the local cloud."""
    requests_per_minute: int = 1200
    public_url: str | None = None
    """Where a proxy offers the local server, as a browser writes an origin."""


@dataclass(frozen=True)
class Settings:
    home: Path
    cloud: CloudSettings | None = None
    access: AccessSettings = AccessSettings()
    job_lease_seconds: int = 600
    job_backoff_seconds: int = 10
    gemini_model_name: str = "gemini-3.8-flash"
    gemini_api_key: str | None = field(default=None, repr=False)
    gemini_url: str | None = None
    vertex_project: str | None = None
    vertex_location: str = "global"
    vertex_embedding_location: str = _EMBEDDING_REGIONS["global"]
    model_url: str | None = None
    model_name: str | None = None
    model_key: str | None = field(default=None, repr=False)
    model_parallel_calls: int = _GEMINI_CALLS
    model_timeout_seconds: int = _GEMINI_SECONDS
    registry_url: str | None = None
    pubmed_url: str | None = None
    mesh_url: str | None = None
    ncbi_api_key: str | None = field(default=None, repr=False)
    ncbi_email: str | None = None
    embedding_model_name: str = "gemini-embedding-001"
    local_embedding_model: str | None = None

    @property
    def has_gemini(self) -> bool:
        return bool(self.gemini_api_key or self.vertex_project)

    @property
    def secrets(self) -> set[str]:
        """The keys, and the passwords inside addresses."""
        urls = (self.model_url, self.gemini_url, self.pubmed_url, self.registry_url, self.mesh_url)
        passwords = [found[1] for url in urls if (found := re.match(r"\w+://[^:/]*:(.+)@", url or ""))]
        keys = (self.model_key, self.gemini_api_key, self.ncbi_api_key)
        return {*filter(None, keys), *passwords, *map(unquote, passwords)}

    @property
    def engine_name(self) -> str | None:
        """The configured model, without asking its server. None when the rules work alone."""
        if self.model_url:
            return self.model_name or "OpenAI-compatible server"
        return self.gemini_model_name if self.has_gemini else None

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        read = _Reader(environment)
        model_url = read.url("PICOLINE_MODEL_URL")
        location = (read.text("PICOLINE_VERTEX_LOCATION") or cls.vertex_location).lower()
        return cls(
            home=Path(read.text("PICOLINE_HOME") or "~/.picoline").expanduser().absolute(),
            cloud=_cloud(read),
            access=_access(read),
            job_lease_seconds=read.number("PICOLINE_JOB_LEASE_SECONDS", cls.job_lease_seconds),
            job_backoff_seconds=read.number("PICOLINE_JOB_BACKOFF_SECONDS", cls.job_backoff_seconds),
            gemini_model_name=read.text("GEMINI_MODEL_NAME") or cls.gemini_model_name,
            gemini_api_key=read.text("GEMINI_API_KEY"),
            gemini_url=read.url("PICOLINE_GEMINI_URL"),
            vertex_project=read.text("PICOLINE_VERTEX_PROJECT"),
            vertex_location=location,
            vertex_embedding_location=read.text("PICOLINE_VERTEX_EMBEDDING_LOCATION")
            or _EMBEDDING_REGIONS.get(location, location),
            model_url=model_url,
            model_parallel_calls=read.number(
                "PICOLINE_MODEL_PARALLEL_CALLS", _SERVER_CALLS if model_url else _GEMINI_CALLS
            ),
            model_timeout_seconds=read.number(
                "PICOLINE_MODEL_TIMEOUT_SECONDS", _SERVER_SECONDS if model_url else _GEMINI_SECONDS
            ),
            model_name=read.text("PICOLINE_MODEL_NAME"),
            model_key=read.text("PICOLINE_MODEL_KEY"),
            registry_url=read.url("PICOLINE_REGISTRY_URL"),
            pubmed_url=read.url("PICOLINE_PUBMED_URL"),
            mesh_url=read.url("PICOLINE_MESH_URL"),
            ncbi_api_key=read.text("NCBI_API_KEY"),
            ncbi_email=read.text("NCBI_EMAIL"),
            embedding_model_name=read.text("GEMINI_EMBEDDING_MODEL_NAME") or cls.embedding_model_name,
            local_embedding_model=read.text("PICOLINE_EMBEDDING_MODEL"),
        )


@dataclass(frozen=True)
class _Reader:
    environment: Mapping[str, str]

    def text(self, name: str) -> str | None:
        value = self.environment.get(name, "").strip()
        # Docker's --env-file and Windows' `set` keep them, and they would become part of a key or a path.
        if value and value[0] in _QUOTES and value[-1] in _QUOTES:
            raise InputError(_("{name} has quotation marks around its value. Remove them.", name=name))
        return value or None

    def required(self, name: str) -> str:
        if value := self.text(name):
            return value
        raise InputError(_("{name} must be set.", name=name))

    def url(self, name: str) -> str | None:
        value = self.text(name)
        if value and not value.lower().startswith(("http://", "https://")):
            raise InputError(_("{name} must be an address that starts with http:// or https://.", name=name))
        return value

    def origin(self, name: str) -> str | None:
        value = (self.text(name) or "").lower().removesuffix("/").removesuffix(":443")
        if value and not re.fullmatch(r"https://[a-z0-9.-]+(:[0-9]{1,5})?", value):
            raise InputError(
                _("{name} must be like https://picoline.example.org: with https, and no path.", name=name)
            )
        return value or None

    def number(self, name: str, default: int) -> int:
        value = self.text(name) or str(default)
        if not value.isdecimal() or int(value) < 1:
            raise InputError(_("{name} must be a whole number above 0.", name=name))
        return int(value)


def _cloud(read: _Reader) -> CloudSettings | None:
    # Cloud Run sets K_SERVICE. Its disk is gone when the instance stops, and SQLite with it.
    if not (read.text("PICOLINE_CLOUD_PROJECT") or read.text("K_SERVICE")):
        return None
    return CloudSettings(
        project=read.required("PICOLINE_CLOUD_PROJECT"),
        database=read.text("PICOLINE_FIRESTORE_DATABASE") or "(default)",
        data_bucket=read.required("PICOLINE_DATA_BUCKET"),
        upload_bucket=read.required("PICOLINE_UPLOAD_BUCKET"),
        jobs_topic=read.text("PICOLINE_JOBS_TOPIC") or "picoline-jobs",
        events_topic=read.text("PICOLINE_EVENTS_TOPIC") or "picoline-criteria-extracted",
        signer_email=read.text("PICOLINE_SIGNER_EMAIL"),
    )


def _access(read: _Reader) -> AccessSettings:
    return AccessSettings(
        firebase_project=read.text("PICOLINE_FIREBASE_PROJECT"),
        google_audience=read.text("PICOLINE_GOOGLE_AUDIENCE"),
        iap_audience=read.text("PICOLINE_IAP_AUDIENCE"),
        allowed_emails=tuple((read.text("PICOLINE_ALLOWED_EMAILS") or "").lower().replace(",", " ").split()),
        proof_account=read.text("PICOLINE_PROOF_ACCOUNT"),
        keys_url=read.url("PICOLINE_SIGNING_KEYS_URL"),
        requests_per_minute=read.number("PICOLINE_REQUESTS_PER_MINUTE", AccessSettings.requests_per_minute),
        public_url=read.origin("PICOLINE_PUBLIC_URL"),
    )
