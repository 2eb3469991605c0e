import gc
import signal
from contextlib import closing, suppress

import click

from picoline.projects import LOCAL_USER
from picoline.web.routing import API
from picoline.web.server import HOST, listen
from picoline.web.site import local_site
from picoline.wiring import App


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
def command(port: int) -> None:
    """Serve the API to this computer only, and work on uploads."""
    app = App()
    site = local_site(app)
    token = app.local_tokens.mint(LOCAL_USER)
    # Unlike other commands this one lives long, so it collects garbage at an ordinary pace.
    gc.set_threshold(2000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(listen(site, port)) as server, app.local_worker:
        address = f"http://{HOST}:{server.getsockname()[1]}"
        click.echo(f"Sign in: {address}/sign-in?token={token}")
        click.echo(f"API:     {address}{API} (for a bearer token, run `picoline token {LOCAL_USER}`)")
        click.echo("Press Ctrl+C to stop.", err=True)
        server.run()
    click.echo("Stopped. Unfinished work resumes at the next start.", err=True)
