"""Every setting, read from environment variables in this one place."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from picoline.errors import InputError


@dataclass(frozen=True)
class Settings:
    home: Path
    gemini_model_name: str = "gemini-3.8-flash"
    gemini_api_key: str | None = field(default=None, repr=False)
    gemini_url: str | None = None
    vertex_project: str | None = None
    vertex_location: str = "global"
    model_url: str | None = None
    model_name: str | None = None
    model_key: str | None = field(default=None, repr=False)
    registry_url: str | None = None

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        def text(name: str) -> str | None:
            return environment.get(name, "").strip() or None

        def url(name: str) -> str | None:
            value = text(name)
            if value and not value.lower().startswith(("http://", "https://")):
                raise InputError(f"{name} must be an address that starts with http:// or https://.")
            return value

        return cls(
            home=Path(text("PICOLINE_HOME") or "~/.picoline").expanduser().absolute(),
            gemini_model_name=text("GEMINI_MODEL_NAME") or cls.gemini_model_name,
            gemini_api_key=text("GEMINI_API_KEY"),
            gemini_url=url("PICOLINE_GEMINI_URL"),
            vertex_project=text("PICOLINE_VERTEX_PROJECT"),
            vertex_location=text("PICOLINE_VERTEX_LOCATION") or cls.vertex_location,
            model_url=url("PICOLINE_MODEL_URL"),
            model_name=text("PICOLINE_MODEL_NAME"),
            model_key=text("PICOLINE_MODEL_KEY"),
            registry_url=url("PICOLINE_REGISTRY_URL"),
        )
