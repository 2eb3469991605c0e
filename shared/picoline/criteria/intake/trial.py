"""What the registry offers for one trial: its posted protocol, and its own text to fall back on."""

import json
from dataclasses import dataclass
from typing import Any, Self

from picoline.core.messages import _
from picoline.core.ports.registry import Registry
from picoline.criteria.intake.protocols import Provenance, Upload
from picoline.criteria.intake.registry import RegistryEntry, read_record


@dataclass(frozen=True)
class FetchedTrial:
    registry: Registry
    record: dict[str, Any]
    entry: RegistryEntry

    @classmethod
    def fetch(cls, registry: Registry, nct: str) -> Self:
        record = registry.study(nct.upper())
        return cls(registry, record, read_record(record))

    def posted_protocol(self) -> Upload | None:
        """Downloads it. Raises InputError for one that is listed but gone or too large."""
        entry = self.entry
        if not entry.protocol_file:
            return None
        provenance = Provenance(name=f"{entry.nct}/{entry.protocol_file}", title=entry.title, nct=entry.nct)
        return Upload(self.registry.document(entry.nct, entry.protocol_file), provenance)

    def registry_text(self, unusable: str | None) -> Upload:
        """`unusable` is what was wrong with the posted protocol, if there is one."""
        warning = _(
            "{reason} These criteria are the registry's, which often lists only the main ones.",
            reason=self.why_no_protocol(unusable),
        )
        content = json.dumps(self.record, sort_keys=True).encode()
        return Upload(content, Provenance(name=self.entry.nct, warnings=[warning]))

    def why_no_protocol(self, unusable: str | None) -> str:
        if unusable and self.entry.protocol_file:
            return _(
                "The posted protocol {name} could not be used: {reason}",
                name=self.entry.protocol_file,
                reason=unusable,
            )
        return _("No protocol is posted for this trial.")
