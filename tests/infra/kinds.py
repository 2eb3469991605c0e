"""Every kind of record that Picoline stores."""

from importlib import import_module
from pathlib import Path

import picoline
from picoline.core.storage import Record


def record_classes():
    package = Path(picoline.__file__).parent
    for path in package.rglob("*.py"):
        if "KIND" in path.read_text():
            import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
    return [cls for cls in _below(Record) if cls.__module__.startswith("picoline.") and hasattr(cls, "KIND")]


def _below(base):
    for cls in base.__subclasses__():
        yield cls
        yield from _below(cls)
