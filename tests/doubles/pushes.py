import base64
import json


def push(order, **attributes):
    """The body that Pub/Sub posts for a message."""
    return {
        "message": {"data": base64.b64encode(json.dumps(order).encode()).decode(), "attributes": attributes}
    }
