"""The job that fetches one trial and hands its protocol, or else its record, to the pipeline."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from picoline.core.errors import InputError, NotFoundError
from picoline.core.jobs.queue import JobQueue
from picoline.core.jobs.record import Job
from picoline.core.ports.registry import Registry
from picoline.core.storage import Record, Records, retry_on_conflict
from picoline.criteria.intake.protocols import Protocol, Protocols, Upload, protocol_id_of
from picoline.criteria.intake.registry import FetchedTrial
from picoline.studied.linking.stored import PostedProtocol, Trial


@dataclass(frozen=True)
class TrialFetcher:
    records: Records
    queue: JobQueue
    protocols: Protocols
    registry: Registry

    def run(self, job: Job) -> Sequence[Record]:
        """Safe to repeat. An outage is raised, so the job is tried again and nothing is concluded."""
        if self._awaiting(job) is None:
            return []
        try:
            fetched = FetchedTrial.fetch(self.registry, job.payload["nct"])
        except NotFoundError:
            self._note_unknown(job)
            return []
        if fetched.entry.nct != job.payload["nct"]:
            self._note_alias(job, fetched.entry.nct)
            return []
        upload, reason = _best_source(fetched, job.payload["unusable"])
        # Noted first, as the extraction may start, and fail, the moment the file is registered.
        if self._note_source(job, fetched.entry.title, upload, reason):
            self._revive(self.protocols.register(job.space, upload))
        return []

    @retry_on_conflict
    def fall_back(self, project_id: str, protocol_id: str, unusable: str) -> None:
        """Turn the trials that posted this file to the registry's text."""
        posted = self.records.get(PostedProtocol, project_id, protocol_id)
        for trial in self.records.get_many(Trial, project_id, posted.trials) if posted else ():
            if trial and trial.protocol_id == protocol_id:
                self.queue.commit(trial, trial.next_job(unusable))

    def _awaiting(self, job: Job) -> Trial | None:
        trial = self.records.get(Trial, job.space, job.payload["nct"])
        return trial if trial and trial.job_id == job.id else None

    @retry_on_conflict
    def _note_unknown(self, job: Job) -> None:
        if trial := self._awaiting(job):
            trial.unknown = True
            self.records.commit(trial)

    @retry_on_conflict
    def _note_alias(self, job: Job, current_number: str) -> None:
        if alias := self._awaiting(job):
            alias.alias_of = current_number
            trial = self.records.get_or_new(Trial, job.space, current_number)
            trial.aliases = sorted({*trial.aliases, alias.id, *alias.aliases})
            self.queue.commit(alias, *trial.with_first_job())

    @retry_on_conflict
    def _note_source(self, job: Job, title: str, upload: Upload, reason: str | None) -> bool:
        if (trial := self._awaiting(job)) is None:
            return False
        protocol_id = protocol_id_of(job.space, hashlib.sha256(upload.content).hexdigest())
        trial.title, trial.protocol_id, trial.reason, trial.unknown = title, protocol_id, reason, False
        trial.criteria_from = "registry" if reason else "protocol"
        if reason:
            self.records.commit(trial)
        else:
            posted = self.records.get_or_new(PostedProtocol, job.space, protocol_id)
            posted.trials = sorted({*posted.trials, trial.id})
            self.records.commit(trial, posted)
        return True

    @retry_on_conflict
    def _revive(self, protocol: Protocol) -> None:
        """The project may hold this file already, from an extraction that failed."""
        if (extraction := self.protocols.current_job(protocol)).status == "failed":
            self.queue.retry(extraction)


def _best_source(fetched: FetchedTrial, unusable: str | None) -> tuple[Upload, str | None]:
    """The file to read and, unless it is the posted protocol, the reason."""
    try:
        if unusable is None and (posted := fetched.posted_protocol()):
            return posted, None
    except InputError as error:
        unusable = str(error)
    return fetched.registry_text(unusable), fetched.why_no_protocol(unusable)
