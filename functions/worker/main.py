"""The worker function: runs the jobs and sweeps that Pub/Sub pushes."""

import functions_framework
from flask import Request

from picoline.core.logs import trace_from
from picoline.triggers import start
from picoline.triggers.worker import receive_push

app = start()


@functions_framework.http
def worker(request: Request) -> tuple[str, int]:
    return "", receive_push(app, request.get_data(), trace_from(request.headers))
