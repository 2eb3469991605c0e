"""Server-sent events from work that goes on whether or not anyone is listening."""

import contextvars
import json
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import Empty, SimpleQueue

from flask import Response, copy_current_request_context
from pydantic import BaseModel

from picoline.web.failures import describe

_QUIET_SECONDS = 15


def event_stream(work: Callable[[Callable[[str], None]], BaseModel], home: Path) -> Response:
    """`text` events for what `work` writes, then `done` with its result or `error` with its failure."""
    events: SimpleQueue[str | None] = SimpleQueue()

    def send(name: str, data: object) -> None:
        events.put(f"event: {name}\ndata: {json.dumps(data)}\n\n")

    @copy_current_request_context
    def run() -> None:
        try:
            send("done", work(lambda text: send("text", {"text": text})).model_dump(mode="json"))
        except Exception as error:  # noqa: BLE001 - the status line has gone, so an event reports it
            status, detail = describe(error, home)
            send("error", {"status": status, "detail": detail})
        finally:
            events.put(None)

    worker = threading.Thread(target=contextvars.copy_context().run, args=(run,))
    worker.start()
    response = Response(
        _until_done(events), mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"}
    )
    # A function gets no CPU once its request has ended, so a hang-up waits here for the work to be saved.
    response.call_on_close(worker.join)
    return response


def _until_done(events: SimpleQueue[str | None]) -> Iterator[str]:
    while True:
        try:
            event = events.get(timeout=_QUIET_SECONDS)
        except Empty:
            event = ": waiting\n\n"
        if event is None:
            return
        yield event
