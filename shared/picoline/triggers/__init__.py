"""The ways in for machines: storage events and Pub/Sub messages."""

from picoline.core.logs import configure_json_logs
from picoline.wiring import App


def start() -> App:
    """What a function does once per instance."""
    app = App()
    configure_json_logs(app.settings.cloud.project if app.settings.cloud else None)
    return app
