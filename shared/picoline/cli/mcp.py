import click

from picoline.wiring import App


@click.command("mcp")
def command() -> None:
    """Serve Picoline's tools to an assistant, over standard input and output."""
    # Imported here, so that listing the commands does not load the SDK.
    from picoline.mcp_server.server import create_server

    create_server(App()).run("stdio")
