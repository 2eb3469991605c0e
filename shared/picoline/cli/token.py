from datetime import timedelta

import click

from picoline.wiring import App


@click.command("token")
@click.argument("user")
@click.option(
    "--days", type=click.IntRange(1, 365), default=30, show_default=True, help="How long it is valid."
)
def command(user: str, days: int) -> None:
    """Print a bearer token for the local server.

    Each USER sees only their own projects. Those made on the command line belong to "local".
    """
    click.echo(App().local_tokens.mint(user, timedelta(days=days)))
