"""Reads and writes a batch's verdicts in a few records, each well under a database's size limit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from pydantic_core import PydanticSerializationError

from picoline.core.errors import InputError, NotFoundError, TooLargeError
from picoline.core.messages import _
from picoline.core.storage import Records
from picoline.criteria.review.stored import Head, Part, Verdict, numbered

_PART_BYTES = 400_000
_VERDICT_BYTES = 100_000


@dataclass
class Ledger:
    head: Head
    parts: list[Part]

    @classmethod
    def read(cls, records: Records, project_id: str, batch_id: str) -> Self:
        while True:
            head = records.get(Head, project_id, batch_id) or Head(space=project_id, id=batch_id)
            ids = [numbered(batch_id, number) for number in range(head.parts)]
            parts = [part for part in records.get_many(Part, project_id, ids) if part] if ids else []
            if len(parts) < head.parts:
                raise NotFoundError(_("Part of this review is gone. Its project may have been deleted."))
            # Otherwise someone wrote between the two reads.
            if all(part.revision <= head.review.revision for part in parts):
                return cls(head, parts)

    def verdicts(self) -> dict[str, Verdict]:
        return {key: verdict for part in self.parts for key, verdict in part.verdicts.items()}

    def put(self, verdicts: Mapping[str, Verdict], revision: int) -> list[Part]:
        """Place each verdict in the first part with room, and return the parts that changed."""
        for part in self.parts:
            if replaced := part.verdicts.keys() & verdicts.keys():
                part.verdicts = {key: old for key, old in part.verdicts.items() if key not in replaced}
                part.revision = revision
        used = [len(part.model_dump_json(round_trip=True).encode()) for part in self.parts]
        for key, verdict in verdicts.items():
            size = _size(verdict) + len(f'"{key}":,')
            number = next((n for n, taken in enumerate(used) if taken + size <= _PART_BYTES), len(used))
            if number == len(used):
                self.parts.append(Part(space=self.head.space, id=numbered(self.head.id, number)))
                used.append(0)
            used[number] += size
            self.parts[number].verdicts[key] = verdict
            self.parts[number].revision = revision
        self.head.parts = len(self.parts)
        return [part for part in self.parts if part.revision == revision]


def _size(verdict: Verdict) -> int:
    try:
        size = len(verdict.model_dump_json(round_trip=True).encode())
    except PydanticSerializationError as error:
        raise InputError(_("The criterion holds a character that is not valid Unicode.")) from error
    if size > _VERDICT_BYTES:
        raise TooLargeError(
            _("A criterion with its annotations may take {most} kB.", most=_VERDICT_BYTES // 1000)
        )
    return size
