import os

import pytest
from hypothesis import settings

os.environ.update(NO_GCE_CHECK="true", ORT_DISABLE_TELEMETRY="1", CHECKPOINT_DISABLE="1")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the developer's own state, keys and models."""
    for name in list(os.environ):
        if name.startswith(("PICOLINE_", "GEMINI_", "NCBI_", "GOOGLE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PICOLINE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
