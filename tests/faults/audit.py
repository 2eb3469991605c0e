"""Compares what was uploaded with what was stored and announced."""

from collections import Counter
from dataclasses import dataclass, field

from picoline.core.jobs.record import Job
from picoline.core.ports.store import GLOBAL
from picoline.criteria.intake.arrivals import Arrival
from picoline.criteria.intake.protocols import Protocol, StoredBatch


@dataclass(frozen=True)
class Sent:
    project_id: str
    name: str
    content: bytes
    age: int | None
    """The minimum age that it states, which tells its batch from others. None for a bad file."""

    @property
    def object_name(self):
        return f"{self.project_id}/{self.name}"


@dataclass
class Report:
    faults: Counter
    outcomes: Counter = field(default_factory=Counter)
    violations: list[str] = field(default_factory=list)


def audit(app, sent, events, ledger):
    report = Report(Counter(ledger.read("faults")))
    spaces = {file.project_id for file in sent}

    def stored(kind):
        return [record for space in spaces for record in app.records.all(kind, space)]

    arrivals, batches = stored(Arrival), [each.batch for each in stored(StoredBatch)]
    protocols = {protocol.id: protocol for protocol in stored(Protocol)}
    seen = {}
    for file in sent:
        own = [arrival for arrival in arrivals if arrival.name == file.object_name]
        if len(own) != 1:
            outcome = f"! {len(own)} arrivals"
        elif own[0].protocol_id not in protocols:
            stray = file.project_id == GLOBAL
            outcome = "rejected on arrival" if stray and own[0].reason else "! lost on arrival"
        elif (earlier := seen.get((file.project_id, file.content))) is not None:
            outcome = "repeated file" if earlier == own[0].protocol_id else "! doubled protocol"
        else:
            protocol = protocols[seen.setdefault((file.project_id, file.content), own[0].protocol_id)]
            made = [batch for batch in batches if batch.protocol_id == protocol.id]
            outcome = _ending(file, app.records.get(Job, *protocol.job_ref), made)
        report.outcomes[outcome] += 1
        if outcome.startswith("!"):
            report.violations.append(f"{outcome[2:]}: {file.name}")
    if len(protocols) != len(seen):
        report.violations.append(f"{len(protocols)} protocols for {len(seen)} different files")
    made, announced = {batch.batch_id for batch in batches}, {event["batch_id"] for event in events}
    writes = Counter(ledger.read("batches"))
    report.violations += [f"doubled write: {batch}" for batch, count in writes.items() if count > 1]
    report.violations += [f"lost announcement: {batch}" for batch in made - announced]
    report.violations += [f"announced but not stored: {batch}" for batch in announced - made]
    report.outcomes["repeated announcements"] = len(events) - len(announced)
    return report


def _ending(file, job, batches):
    if job is None or job.status not in ("done", "failed"):
        return "! lost job"
    if job.status == "failed":
        if batches or not job.error:
            return "! failure with a batch or without a reason"
        return "good file failed with a reason" if file.age else "bad file failed with a reason"
    if len(batches) != 1:
        return "! doubled batch" if batches else "! lost batch"
    texts = [criterion.text for criterion in batches[0].criteria]
    return "one batch" if len(texts) == 4 and f"Age at least {file.age} years" in texts else "! wrong batch"
