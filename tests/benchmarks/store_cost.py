"""Rows read and written for one more protocol, with 10 and with 1,000 stored, on SQLite and on Firestore.

.venv/bin/python -m tests.benchmarks.store_cost
"""

import os
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from itertools import product
from statistics import median

from picoline.core.jobs.record import Job
from picoline.core.settings import Settings
from picoline.core.storage import now
from picoline.criteria.intake.protocols import Provenance, Upload
from picoline.wiring import App
from tools.local_cloud.emulators import Emulators, what_is_missing
from tools.local_cloud.project import CloudProject

SIZES = (10, 1000)
REPEATS = 25
PROJECT = "benchmark"
TEXT = "Inclusion Criteria:\n1. Age ≥ 18 years\n2. Weight ≥ {} kg\nExclusion Criteria:\n1. Pregnancy\n"


class CountingStore:
    """Counts as Firestore bills: each key asked for, each row found, and one for a query that finds none."""

    def __init__(self, store):
        self._store = store
        self.counts = Counter()

    def get(self, keys):
        with self._timed():
            self.counts["reads"] += len(keys)
            return self._store.get(keys)

    def page(self, *arguments, **options):
        return self._query(self._store.page, *arguments, **options)

    def due(self, *arguments, **options):
        return self._query(self._store.due, *arguments, **options)

    def commit(self, puts, deletes=()):
        with self._timed():
            self.counts["writes"] += len(puts) + len(deletes)
            return self._store.commit(puts, deletes)

    def take(self):
        counts, self.counts = self.counts, Counter()
        return counts

    def _query(self, query, *arguments, **options):
        with self._timed():
            rows = query(*arguments, **options)
        self.counts["reads"] += max(1, len(rows))
        return rows

    @contextmanager
    def _timed(self):
        start = time.perf_counter()
        yield
        self.counts["ms"] += 1000 * (time.perf_counter() - start)


class NotingBus:
    def __init__(self):
        self.waiting = []

    def publish(self, job):
        self.waiting.append(job)

    def announce(self, event, body):
        pass


def process(app, number):
    """From the upload to the announcement, with each message delivered once."""
    upload = Upload(TEXT.format(number).encode(), Provenance(name="protocol.txt"))
    protocol = app.protocols.register(PROJECT, upload)
    while app.bus.waiting:
        assert app.runner.run(app.bus.waiting.pop()).status == "done"
    return protocol


def fill(app, protocol, count):
    """Copies of a finished protocol, each with its batch and two finished jobs."""
    originals = [protocol, app.protocols.current_batch(protocol), *app.records.all(Job, protocol.space)]
    copies = [
        type(record)(**{**dict(record), "id": f"{number}-{record.id}"})
        for number in range(count)
        for record in originals
    ]
    for start in range(0, len(copies), 400):
        app.records.commit(*copies[start : start + 400])


def filled_app(environment, home, stored):
    app = App(Settings.from_environment({**environment, "PICOLINE_HOME": home}))
    app.store, app.bus = CountingStore(app.store), NotingBus()
    fill(app, process(app, 1), stored - 1)
    app.store.take()
    return app


def report(name, new_environment):
    with tempfile.TemporaryDirectory() as folder:
        apps = {stored: filled_app(new_environment(), f"{folder}/{stored}", stored) for stored in SIZES}
        runs = {stored: [] for stored in SIZES}
        # In turns, so that a busy moment on the machine weighs on both sizes alike.
        for number, stored in product(range(REPEATS), SIZES):
            process(apps[stored], 2 + number)
            runs[stored].append(apps[stored].store.take())
        costs, baseline = set(), median(run["ms"] for run in runs[SIZES[0]])
        for stored, app in apps.items():
            app.records.due(Job, until=now(), limit=500)
            reads, writes = (max(run[what] for run in runs[stored]) for what in ("reads", "writes"))
            sweep, ms = app.store.take()["reads"], median(run["ms"] for run in runs[stored])
            costs.add((reads, writes, sweep))
            print(
                f"| {name} | {stored:,} | {reads} | {writes} | {sweep} | {ms:.1f} ms | {ms / baseline:.2f} |"
            )
    if len(costs) > 1:
        raise SystemExit(f"On {name}, the cost of a protocol depends on how many are stored.")


def main():
    print("| Store | Stored | Reads | Writes | Reads of an idle sweep | Time in the store | Ratio |")
    print("|---|---|---|---|---|---|---|")
    report("SQLite", dict)
    if missing := what_is_missing():
        raise SystemExit(missing)
    with Emulators() as emulators:
        os.environ.update(emulators.environment)
        report("Firestore emulator", lambda: CloudProject.create(emulators).environment)


if __name__ == "__main__":
    main()
