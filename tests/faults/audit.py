"""Compares what users did with what was stored, announced and erased."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from picoline.core.jobs.record import Job
from picoline.core.ports.store import GLOBAL
from picoline.core.storage import derived_id
from picoline.criteria.intake.arrivals import Arrival
from picoline.criteria.intake.protocols import EXTRACT, Protocol, StoredBatch
from picoline.screening.acts import standing
from tests.faults import operations as did
from tests.faults.remains import holding
from tests.infra.kinds import record_classes


@dataclass
class Report:
    faults: Counter
    operations: Counter
    outcomes: Counter = field(default_factory=Counter)
    violations: list[str] = field(default_factory=list)

    def note(self, outcome, about):
        """One that starts with "!" is a violation."""
        self.outcomes[outcome] += 1
        if outcome.startswith("!"):
            self.violations.append(f"{outcome[2:]}: {about}")


def audit(app, operations, services, ledger):
    report = Report(Counter(ledger.read("faults")), Counter(type(each).__name__ for each in operations))
    deleted = {each.project_id for each in _of(did.DeleteProject, operations)}
    lasting = defaultdict(list)
    for each in operations:
        if each.project_id not in deleted:
            lasting[each.project_id].append(each)
    # First, so that nothing which the audit itself writes or reads can change the bytes.
    _erasure(report, app, deleted, services)
    batches = set()
    for project_id, done in lasting.items():
        batches |= _protocols(report, app, project_id, done)
        if project_id != GLOBAL:
            _library(report, app, project_id, done)
            _decisions(report, app, project_id, done)
    _announcements(report, operations, deleted, batches, services.events(), ledger)
    for method, path, status in ledger.read("refusals"):
        if status != 404 or not (method == "DELETE" or any(each in path for each in deleted)):
            report.note("! refused", f"{method} {path} with {status}")
    for traceback in ledger.read("crashes"):
        report.note("! crashed", traceback)
    return report


def doi_number(article):
    return int(article.doi.rpartition("/")[2])


def _of(kind, operations):
    return [each for each in operations if isinstance(each, kind)]


def _erasure(report, app, deleted, services):
    kept, dropped = list(services.kept(app)), list(services.dropped())
    found = holding(kept, f"{did.DELETED}|{did.REMOVED}|{did.KEPT}")
    if did.KEPT not in found:
        report.note("! the search for leftovers is blind", did.KEPT)
    for word in (did.DELETED, did.REMOVED):
        for place in found.get(word, ()):
            report.note("! leftover text", f"{word} in {place}")
    for project_id in deleted:
        left = [place for place, _content in (*kept, *dropped) if project_id in place]
        left = [place for place in left if not place.endswith(f"{GLOBAL}/project/{project_id}")]
        left += [kind.KIND for kind in record_classes() if any(app.records.all(kind, project_id))]
        listed = app.teams.projects_of(did.REVIEWER, after=None, limit=1000).records
        is_back = app.projects.find(project_id) or project_id in [each.id for each in listed]
        outcome = "! resurrected project" if is_back else "! leftover" if left else "project gone"
        report.note(outcome, f"{project_id} {left}")


def _protocols(report, app, space, done):
    arrivals, batches, seen = defaultdict(list), defaultdict(list), set()
    for arrival in app.records.all(Arrival, space):
        arrivals[arrival.name].append(arrival)
    for stored in app.records.all(StoredBatch, space):
        batches[stored.batch.protocol_id].append(stored.batch)
    protocols = {each.id: each for each in app.records.all(Protocol, space)}
    files = _of(did.Sent, done)
    removed = {each.file.protocol_id for each in _of(did.RemoveProtocol, done)}
    removed -= {file.protocol_id for file in files if file.again_after}
    for file in files:
        own, protocol = arrivals[file.object_name], protocols.get(file.protocol_id)
        if len(own) != 1:
            outcome = f"! {len(own)} arrivals"
        elif space == GLOBAL:
            outcome = "rejected on arrival" if own[0].reason and not protocol else "! stray file taken"
        elif file.protocol_id in removed:
            outcome = "! resurrected protocol" if protocol or batches[file.protocol_id] else "protocol gone"
        elif not protocol or own[0].protocol_id != protocol.id:
            outcome = "! lost on arrival"
        elif protocol.id in seen:
            outcome = "file brought again" if file.again_after else "repeated file"
        else:
            seen.add(protocol.id)
            outcome = _ending(file, app.records.get(Job, *protocol.job_ref), batches[protocol.id])
            if app.protocols.content(protocol) != file.content:
                outcome = "! wrong file"
        report.note(outcome, file.name)
    for protocol_id in protocols.keys() - seen - removed:
        report.note("! doubled protocol", protocol_id)
    return {batch.batch_id for made in batches.values() for batch in made}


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


def _announcements(report, operations, deleted, made, events, ledger):
    def batch_id(file):
        return derived_id(EXTRACT, file.protocol_id, "1")

    files = _of(did.Sent, operations)
    gone = {batch_id(each.file) for each in _of(did.RemoveProtocol, operations)}
    gone |= {batch_id(file) for file in files if file.project_id in deleted}
    writes = Counter(ledger.read("batches")) - Counter(batch_id(file) for file in files if file.again_after)
    announced = {event["batch_id"] for event in events}
    report.violations += [f"doubled write: {batch}" for batch, count in writes.items() if count > 1]
    report.violations += [f"lost announcement: {batch}" for batch in made - announced]
    report.violations += [f"announced but not stored: {batch}" for batch in announced - made - gone]
    report.outcomes["repeated announcements"] = len(events) - len(announced)


def _library(report, app, project_id, done):
    imports, counts = _of(did.Import, done), app.library.counts(project_id)
    held = Counter(map(doi_number, app.library.all(project_id)))
    removed = {each.number for each in _of(did.RemoveArticle, done)}
    for file in imports:
        records = sum(source.identified for source in counts.sources if source.name == file.name)
        copies = [held[number] for number in file.numbers if number not in removed]
        if records < len(file.numbers) or min(copies) < 1:
            outcome = "! lost import"
        else:
            outcome = "! doubled import" if records > len(file.numbers) or max(copies) > 1 else "one import"
        report.note(outcome, file.name)
    for number in removed:
        report.note("! resurrected article" if held[number] else "article removed", number)
    expected = sum(len(file.numbers) for file in imports), len(held), len(removed)
    if (counts.identified, counts.articles, counts.removed) != expected:
        report.note("! wrong library totals", f"{counts}, not {expected}")


def _decisions(report, app, project_id, done):
    ids = {doi_number(entry.article): entry.id for entry in app.library.entries(project_id)}
    draft, asked = app.screening_ledger.read(project_id), defaultdict(list)
    for each in _of(did.Decide, done):
        asked[each.number, each.user].append(each)
    for (number, user), decisions in asked.items():
        acts = [act for act in draft.acts(ids[number]) if act.user == user] if number in ids else []
        last = max(decisions, key=lambda each: each.sequence or 0)
        if len({act.sequence for act in acts}) < len(acts):
            outcome = "! doubled decision"
        elif [act.value for act in standing(acts, "decision", "abstract")] != [last.decision]:
            outcome = "! lost decision"
        else:
            outcome = "one decision"
        report.note(outcome, f"{user} on {number}")
    summary, decided = app.screening.summary(project_id, did.OWNER), {number for number, _user in asked}
    if (summary.total, summary.decided) != (len(ids), len(decided)):
        report.note("! wrong screening totals", f"{summary}, not {len(decided)} of {len(ids)}")
