import gc
import logging
import signal
from contextlib import closing, suppress

import click

from picoline.cli.common import harmless
from picoline.core.errors import PicolineError
from picoline.core.projects import LOCAL_USER
from picoline.web.routing import API
from picoline.web.server import HOST, listen
from picoline.web.site import local_site
from picoline.wiring import App


class _ConsoleFormatter(logging.Formatter):
    """A failure with a known cause is one line. Only a surprise gets a traceback."""

    def format(self, record: logging.LogRecord) -> str:
        if record.exc_info and isinstance(error := record.exc_info[1], PicolineError):
            return harmless(f"{record.getMessage()} {error}")
        return super().format(record)


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
def command(port: int) -> None:
    """Serve the API to this computer only, and work on uploads."""
    app = App()
    app.has_worker = True
    site = local_site(app)
    token = app.local_tokens.mint(LOCAL_USER)
    server = listen(site, port)
    app.purger.finish_earlier_deletions(app.projects)
    _prepare_to_run_long()
    with suppress(KeyboardInterrupt), closing(server), app.local_worker:
        address = f"http://{HOST}:{server.getsockname()[1]}"
        if public := app.settings.access.public_url:
            click.echo(f"Point your HTTPS proxy for {public} at {address}.", err=True)
            address = public
        click.echo(f"Sign in: {address}/sign-in?token={token}")
        click.echo(f"API:     {address}{API} (for a bearer token, run `picoline token {LOCAL_USER}`)")
        click.echo("Press Ctrl+C to stop.", err=True)
        server.run()
    click.echo("Stopped. Unfinished work resumes at the next start.", err=True)


def _prepare_to_run_long() -> None:
    # Other commands end too soon for garbage to matter.
    gc.set_threshold(2000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for handler in logging.getLogger().handlers:
        handler.setFormatter(_ConsoleFormatter())
