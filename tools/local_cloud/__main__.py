"""Runs the local cloud until it is interrupted, or a part of it stops."""

import signal
import sys
import time

import click

from tools.local_cloud.cloud import USER, LocalCloud
from tools.local_cloud.processes import LocalCloudError

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_GREETING = """\
The local cloud is running. Ctrl-C stops it, and forgets what it holds.

{servers}

Logs are in {logs}. In another shell, as {user}:

  API={api}/api/v1
  TOKEN={token}
  PROJECT=$(curl -s $API/projects -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' \\
    -d '{{"name": "Trial"}}' | python3 -c 'import json, sys; print(json.load(sys.stdin)["id"])')
  curl -T protocol.pdf {bucket}/$PROJECT/protocol.pdf
  curl $API/projects/$PROJECT/protocols -H "Authorization: Bearer $TOKEN"
"""


@click.command()
def main() -> None:
    """Run the emulators and the api, ingest and worker functions on 127.0.0.1."""
    for number in _STOP_SIGNALS:
        signal.signal(number, _interrupt)
    click.echo("Starting the emulators and the functions…", err=True)
    try:
        with LocalCloud() as cloud:
            click.echo(_greeting(cloud))
            _watch(cloud)
    except KeyboardInterrupt:
        click.echo("Stopped.", err=True)
    except LocalCloudError as error:
        click.echo(error, err=True)
        sys.exit(1)


def _watch(cloud: LocalCloud) -> None:
    try:
        while True:
            cloud.check()
            time.sleep(0.2)
    finally:
        _ignore_signals()


def _interrupt(*_: object) -> None:
    _ignore_signals()
    raise KeyboardInterrupt


def _ignore_signals() -> None:
    """A second Ctrl-C must not cut the stopping short, and leave servers behind."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _greeting(cloud: LocalCloud) -> str:
    return _GREETING.format(
        servers="\n".join(f"  {s.name:<10} {s.url:<23} pid {s.process.pid}" for s in cloud.servers),
        logs=cloud.logs,
        user=USER,
        api=cloud.api.url,
        token=cloud.token(),
        bucket=f"{cloud.emulators.storage.url}/{cloud.project.upload_bucket}",
    )


if __name__ == "__main__":
    main(prog_name="./local-cloud")
