"""Acts on an object finalized in the upload bucket."""

import logging

from pydantic import BaseModel, ConfigDict, ValidationError

from picoline.core.errors import ServiceError
from picoline.core.logs import log_context
from picoline.core.messages import _
from picoline.wiring import App

log = logging.getLogger(__name__)


class _StoredObject(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    bucket: str
    name: str
    generation: str | None = None


def receive_object(app: App, data: object, trace: str | None = None) -> None:
    """Returning acknowledges the event, and raising asks for it again."""
    with log_context(trace=trace):
        try:
            stored = _StoredObject.model_validate(data)
        except ValidationError:
            log.error("The event names no bucket and object, so it is dropped. Check the trigger.")
            return
        try:
            app.arrivals.receive(stored.bucket, stored.name, stored.generation)
        except Exception:
            log.exception("The object could not be received.")
            # The framework puts the message in its reply.
            raise ServiceError(_("The object could not be received. Send the event again.")) from None
