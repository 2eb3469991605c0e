"""Stored batches as trials, reviewed and named."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from textwrap import shorten

from picoline.core.errors import NotFoundError
from picoline.core.messages import _
from picoline.criteria.intake.protocols import Protocol, Protocols
from picoline.criteria.phrases import edit_lines
from picoline.criteria.records import Batch
from picoline.criteria.remaking import Remaking
from picoline.criteria.review.service import Reviews
from picoline.studied.enrolled.service import RegistryNotes
from picoline.studied.linking.service import LinkedTrials
from picoline.studied.records import Trial

_PAGE = 200


@dataclass(frozen=True)
class Trials:
    protocols: Protocols
    reviews: Reviews
    linked: LinkedTrials
    notes: RegistryNotes
    remaking: Remaking

    def of_batches(self, project_id: str, batches: Sequence[Batch]) -> list[Trial]:
        """One trial for each batch, in order, as its review stands now."""
        read = []
        for batch in batches:
            protocol = self.protocols.get(project_id, batch.protocol_id)
            standing = self._standing(protocol, batch.batch_id)
            read.append((protocol, standing.model_copy(update={"source": batch.source})))
        return self._named(project_id, read)

    def of_project(
        self, project_id: str, protocol_ids: Sequence[str] | None = None
    ) -> tuple[list[Trial], list[str]]:
        """The chosen protocols, or all that nothing replaces, oldest first. Warnings name those left out."""
        warnings = list(self._not_fetched(project_id)) if protocol_ids is None else []
        every = self.protocols_of(project_id)
        if protocol_ids is None:
            chosen = [protocol for protocol in every if not protocol.replaced_by]
        else:
            chosen = [self.protocols.get(project_id, key) for key in dict.fromkeys(protocol_ids)]
        read = []
        for protocol, job in zip(chosen, self.protocols.current_jobs(project_id, chosen), strict=True):
            name = protocol.provenance.name
            if job.status != "done" and (head := self.reviews.last_reviewed(protocol)):
                # Extracting again must not cost a trial that was already reviewed.
                read.append((protocol, self._as_successor(protocol, head.id, every)))
            elif job.status == "failed":
                warnings.append(
                    _("{name} is left out, as its extraction failed: {reason}", name=name, reason=job.error)
                )
            elif job.status != "done":
                warnings.append(
                    _(
                        "{name} is left out, as its extraction is still {phrase}.",
                        name=name,
                        phrase=job.status,
                    )
                )
            else:
                read.append((protocol, self._as_successor(protocol, protocol.batch_id, every)))
        return self._named(project_id, read), warnings

    def _as_successor(self, protocol: Protocol, batch_id: str, every: Sequence[Protocol]) -> Batch:
        """An amendment is of the same trial as what it replaces, whether or not it names the number."""
        batch = self._standing(protocol, batch_id)
        if self.remaking.ask(protocol, batch):
            latest = self.protocols.get(protocol.space, protocol.id)
            if latest.run > protocol.run and self.protocols.current_batch(latest):
                batch = self._standing(latest, latest.batch_id)
        earlier = [each for each in every if each.replaced_by == protocol.id]
        for each in earlier:  # It grows, back through every version.
            earlier += [before for before in every if before.replaced_by == each.id]
            if not batch.nct and (stored := self.protocols.current_batch(each)):
                batch = batch.model_copy(update={"nct": stored.batch.nct})
        if earlier and not self.reviews.last_reviewed(protocol):
            behind = [
                _(
                    "It replaces {name}, whose reviews are not applied until they are carried over.",
                    name=each.provenance.name,
                )
                for each in earlier
                if self.reviews.last_reviewed(each)
            ]
            batch = batch.model_copy(update={"warnings": [*batch.warnings, *behind]})
        return batch

    def _named(self, project_id: str, read: Sequence[tuple[Protocol, Batch]]) -> list[Trial]:
        names = unique_names([batch for _protocol, batch in read])
        sisters = self.linked.sisters(project_id, [protocol.id for protocol, _batch in read])
        return [
            Trial(
                name,
                _with_caveats(protocol, batch),
                self.notes.of_batch(protocol, batch),
                tuple(nct for nct in sisters.get(protocol.id, ()) if nct != batch.nct),
            )
            for name, (protocol, batch) in zip(names, read, strict=True)
        ]

    def looked_up(self, project_id: str, trials: Sequence[Trial]) -> tuple[list[Trial], list[str]]:
        """With today's registry records, and a warning for each number that the registry does not know."""
        notes, warnings = {}, []
        for nct in dict.fromkeys(filter(None, (trial.batch.nct for trial in trials))):
            try:
                notes[nct] = self.notes.look_up(project_id, nct)
            except NotFoundError as error:
                warnings.append(str(error))
        return [replace(each, note=notes.get(each.batch.nct or "", each.note)) for each in trials], warnings

    def protocols_of(self, project_id: str) -> list[Protocol]:
        """Oldest first."""
        found: list[Protocol] = []
        after = None
        while True:
            listing = self.protocols.page(project_id, after=after, limit=_PAGE)
            found += listing.records
            if not (after := listing.next_after):
                return found[::-1]

    def _not_fetched(self, project_id: str) -> Iterator[str]:
        """The papers' trials that have no protocol in the project to stand for them."""
        after = None
        while True:
            linked, after = self.linked.page(project_id, after=after, limit=_PAGE)
            for trial in linked:
                if trial.status == "removed":
                    yield _("{nct} is left out, as its protocol was removed.", nct=trial.nct)
                elif trial.protocol_id is None and trial.status == "unknown":
                    yield _("{nct} is left out, as the registry has no such number.", nct=trial.nct)
                elif trial.protocol_id is None and trial.status == "failed":
                    yield _(
                        "{nct} is left out, as it could not be fetched: {reason}",
                        nct=trial.nct,
                        reason=trial.error,
                    )
                elif trial.protocol_id is None:
                    yield _("{nct} is left out, as it is still being fetched.", nct=trial.nct)
            if not after:
                return

    def _standing(self, protocol: Protocol, batch_id: str) -> Batch:
        """A reviewed batch stands until a later one has a review, so that no decision drops out unasked."""
        head = self.reviews.last_reviewed(protocol) if protocol.run > 1 else None
        batch = self.reviews.reviewed_batch(protocol.space, head.id if head else batch_id)
        if head and head.id != batch_id:
            note = _(
                "The reviewed extraction is used, not the newer one that nobody has reviewed. "
                "To move the decisions to the newer one, run `picoline diff FILE FILE --carry-reviews`."
            )
        elif head and self.reviews.leaves_decisions_behind(protocol, head):
            note = _(
                "The decisions on an earlier extraction are not applied, as the newer one is being reviewed. "
                "To bring them over, run `picoline diff FILE FILE --carry-reviews`."
            )
        else:
            return batch
        return batch.model_copy(update={"warnings": [*batch.warnings, note]})


def _with_caveats(protocol: Protocol, batch: Batch) -> Batch:
    """A quote does not show a reviewer's limit, and a dropped one leaves no other trace in a result."""
    told = [
        _("In the criterion “{words}”: {reason}", words=shorten(each.text, 60, placeholder="…"), reason=line)
        for each in batch.criteria
        for line in edit_lines(each)
    ]
    if protocol.replaced_by:
        told.append(_("It is marked as replaced by a later version."))
    return batch.model_copy(update={"warnings": [*batch.warnings, *told]})


def unique_names(batches: Sequence[Batch]) -> list[str]:
    """The NCT number, else the file's name. Namesakes are told apart by kind, file or number."""
    choices = [_names(batch) for batch in batches]
    counts = Counter(name for names in choices for name in set(names))
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    unique = []
    for names in choices:
        name = base = next((name for name in names if counts[name] == 1), names[0])
        while name in taken:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        taken.add(name)
        unique.append(name)
    return unique


def _names(batch: Batch) -> list[str]:
    file_name = PurePath(batch.source).name or batch.source
    if not batch.nct:
        return [file_name, batch.source]
    kind = "registry" if batch.source_kind == "registry" else "protocol"
    return [batch.nct, *(f"{batch.nct} ({detail})" for detail in (kind, file_name, batch.source))]
