"""Builds the built-in index if it is missing or out of date."""

from picoline.adapters.mesh.building import ensure_index
from picoline.core.errors import PicolineError

try:
    ensure_index()
except PicolineError as error:
    raise SystemExit(str(error)) from error
