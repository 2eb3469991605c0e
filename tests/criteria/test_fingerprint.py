"""Code that shapes a batch is in its fingerprint, or a fix to it would leave stored batches as they are."""

from pathlib import Path

import grimp

import picoline
from picoline.criteria.recipes import code_fingerprint

# These store, schedule or report a batch, and have no say in what it holds.
PLUMBING = (
    *("core.errors", "core.fingerprint", "core.jobs", "core.locks", "core.logs", "core.memory"),
    *("core.messages", "core.model_work", "core.storage"),
    *("core.ports.blobs", "core.ports.bus", "core.ports.store"),
)


def test_every_module_that_extraction_imports_is_fingerprinted_or_is_plumbing(monkeypatch):
    graph = grimp.build_graph("picoline", cache_dir=None)
    starts = ["picoline.criteria.pipeline", "picoline.criteria.model_step.extractor"]
    used = {module for start in starts for module in graph.find_upstream_modules(start)}
    read = []
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or b"")
    code_fingerprint.__wrapped__()

    package = Path(picoline.__file__).parent
    covered = {
        ".".join(path.relative_to(package).with_suffix("").parts).removesuffix(".__init__")
        for path in read
        if path.is_relative_to(package)
    }
    missed = {name.removeprefix("picoline.") for name in used} - covered
    assert sorted(name for name in missed if not name.startswith(PLUMBING)) == []
