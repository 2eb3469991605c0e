"""The real api, ingest and worker code in a process of its own, among services that misbehave."""

import io
import json
import logging
import os
import random
import signal
import time
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

from picoline.core.errors import ServiceError
from picoline.core.jobs.record import JobPolicy
from picoline.core.ports.model import ModelUnavailableError, Reply
from picoline.triggers.ingest import receive_object
from picoline.triggers.worker import receive_push
from picoline.web import failures
from picoline.web.site import build_site
from picoline.wiring import App
from tests.doubles.inbox import FolderInbox
from tests.doubles.scripted_model import answer_all


@dataclass(frozen=True)
class Faults:
    """Chances per message, call or commit."""

    drop: float = 0.15
    duplicate: float = 0.25
    store_error: float = 0.04
    lost_reply: float = 0.06
    publish_error: float = 0.1
    model_error: float = 0.15
    stall: float = 0.04
    kill: float = 0.02
    lease_seconds: float = 1.0
    broken_store: str | None = None

    @property
    def policy(self):
        return JobPolicy(lease=timedelta(seconds=self.lease_seconds), first_backoff=timedelta(seconds=0.003))


class Ledger:
    """What happened, in files that outlive a killed process."""

    def __init__(self, folder):
        self._folder = Path(folder)

    def note(self, topic, entry):
        with (self._folder / f"{topic}.jsonl").open("ab", buffering=0) as file:
            file.write(json.dumps(entry).encode() + b"\n")

    def read(self, topic):
        path = self._folder / f"{topic}.jsonl"
        return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


class Dice:
    def __init__(self, faults, ledger, seed=0):
        self.faults = faults
        self.ledger = ledger
        self.random = random.Random(seed)

    def strikes(self, fault):
        struck = self.random.random() < getattr(self.faults, fault)
        if struck:
            self.ledger.note("faults", fault)
        return struck

    def may_fail(self, fault, error=ServiceError):
        if self.strikes(fault):
            raise error(f"Injected {fault}.")

    def may_die(self):
        if self.strikes("kill"):
            os.kill(os.getpid(), signal.SIGKILL)


class _FlakyStore:
    def __init__(self, store, dice):
        self._store = store
        self._dice = dice

    def __getattr__(self, name):
        self._dice.may_fail("store_error")
        return getattr(self._store, name)

    def purge(self, space):
        self._dice.may_die()
        self._dice.may_fail("store_error")
        self._store.purge(space)
        self._dice.may_die()

    def commit(self, puts, deletes=()):
        self._dice.may_die()
        self._dice.may_fail("store_error")
        versions = self._write(puts, deletes)
        for row in puts:
            if row.key.kind == "batch":
                self._dice.ledger.note("batches", row.key.id)
        self._dice.may_die()
        self._dice.may_fail("lost_reply")
        return versions

    def _write(self, puts, deletes):
        if self._dice.faults.broken_store == "ignores versions":
            stored = self._store.get([row.key for row in puts])
            puts = [replace(row, version=old and old.version) for row, old in zip(puts, stored, strict=True)]
        if self._dice.faults.broken_store == "is not atomic" and len(puts) > 1:
            for row in puts[:-1]:
                self._store.commit([row])
                self._dice.may_fail("store_error")
            return [None] * (len(puts) - 1) + self._store.commit(puts[-1:])
        return self._store.commit(puts, deletes)


class _FlakyBlobs:
    def __init__(self, blobs, dice):
        self._blobs = blobs
        self._dice = dice

    def __getattr__(self, name):
        if name != "uri":
            self._dice.may_fail("store_error")
        if name in ("put", "delete", "delete_folder"):
            self._dice.may_die()
        return getattr(self._blobs, name)


class _FlakyBus:
    def __init__(self, bus, dice):
        self._bus = bus
        self._dice = dice

    def __getattr__(self, name):
        def send(*message):
            self._dice.may_fail("publish_error")
            getattr(self._bus, name)(*message)
            self._dice.may_die()

        return send


class _LedgerBus:
    def __init__(self, ledger):
        self._ledger = ledger

    def publish(self, job):
        self._ledger.note("jobs", job._asdict())

    def announce(self, event, body):
        self._ledger.note("events", json.loads(body))


class _FlakyModel:
    name = "flaky"
    at_once = 4

    def __init__(self, dice):
        self._dice = dice

    def generate(self, request):
        self._dice.may_die()
        self._dice.may_fail("model_error", ModelUnavailableError)
        if self._dice.strikes("stall"):
            time.sleep(self._dice.faults.lease_seconds + 0.5)
        return Reply(json.dumps(model_reply(request)))


class _Crashes(logging.Handler):
    """Keeps the traceback behind a 500, since the race may not come again."""

    def __init__(self, ledger):
        super().__init__(logging.ERROR)
        self._ledger = ledger

    def emit(self, record):
        if record.exc_info and record.name == failures.__name__:
            self._ledger.note("crashes", self.format(record))


def model_reply(request):
    return {"summary": "A trial."} if "summary" in request.schema["properties"] else answer_all(request)


def serve(pipe, environment, folder, faults):
    """Answers each delivery with whether it is acknowledged."""
    os.environ.clear()
    os.environ.update(environment, PICOLINE_REQUESTS_PER_MINUTE="100000")
    dice = Dice(faults, Ledger(folder))
    logging.basicConfig(handlers=[_Crashes(dice.ledger)], force=True)
    app = App()
    if not app.settings.cloud:
        app.bus, app.inbox = _LedgerBus(dice.ledger), FolderInbox(folder)
    app.store, app.bus = _FlakyStore(app.store, dice), _FlakyBus(app.bus, dice)
    app.model, app.job_policy = _FlakyModel(dice), faults.policy
    app.blobs = _FlakyBlobs(app.blobs, dice)
    client = build_site(
        app, SimpleNamespace(user=lambda headers: headers["authorization"].split()[1])
    ).test_client()
    while True:
        seed, message = pipe.recv()
        dice.random.seed(seed)
        pipe.send(
            _ask(client, dice, **message["request"]) if "request" in message else _deliver(app, message)
        )


def _ask(client, dice, path, method, file=None, **options):
    form = file and {"file": (io.BytesIO(file[0]), file[1])}
    status = client.open(path, method=method, data=form, **options).status_code
    if status in (409, 502, 503):
        return False
    if status >= 400:
        dice.ledger.note("refusals", [method, path, status])
    return not dice.strikes("lost_reply")


def _deliver(app, message):
    if "message" in message:
        return receive_push(app, json.dumps(message).encode()) == 204
    try:
        receive_object(app, message)
    except ServiceError:
        return False
    return True
