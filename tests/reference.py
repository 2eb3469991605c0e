"""Real evaluation data, which lives beside the checkout and is never committed."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
REFERENCE = ROOT.parent / "shared"
DATA = REFERENCE / "data"

needs_reference = pytest.mark.skipif(not DATA.is_dir(), reason="the reference data in ../shared is absent")
