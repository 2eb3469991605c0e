import subprocess
import sys
from functools import cached_property

from picoline.wiring import App


def test_every_service_is_built_once():
    app = App()
    services = {name for name, value in vars(App).items() if isinstance(value, cached_property)}
    assert len(services) > 40
    for name in services - {"google_identity"}:  # which refuses to start without an audience
        assert getattr(app, name) is getattr(app, name), name


def test_a_service_loads_only_what_it_is_built_from():
    program = "import sys, picoline.wiring as w; w.App().library; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "picoline.literature.library.service" in loaded.stdout.split()
    assert {"picoline.define", "picoline.search", "picoline.adapters.pdf"}.isdisjoint(loaded.stdout.split())
