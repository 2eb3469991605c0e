"""The ingest function: registers what is dropped into the upload bucket."""

import functions_framework
from cloudevents.http import CloudEvent
from flask import request

from picoline.core.logs import trace_from
from picoline.triggers import start
from picoline.triggers.ingest import receive_object

app = start()


@functions_framework.cloud_event
def ingest(event: CloudEvent) -> None:
    receive_object(app, event.data, trace_from(request.headers))
