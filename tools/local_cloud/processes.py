"""Servers run as child processes, each with a log file and a loopback port."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

HOST = "127.0.0.1"
_START_SECONDS = 120
_STOP_SECONDS = 5


class LocalCloudError(Exception):
    """A part is missing, did not start, or has stopped."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


class Server:
    def __init__(
        self, name: str, command: Sequence[str], *, port: int, folder: Path, environment: Mapping[str, str]
    ) -> None:
        self.name = name
        self.port = port
        self.log = folder / f"{name}.log"
        with self.log.open("ab") as log:
            # A group of its own, so that stopping it also stops the processes it forks.
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.address}"

    def check(self) -> None:
        if self.process.poll() is not None:
            raise self._failure(f"stopped with status {self.process.returncode}")

    def wait_until_listening(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            self.check()
            with socket.socket() as probe:
                if probe.connect_ex((HOST, self.port)) == 0:
                    return
            time.sleep(0.05)
        raise self._failure(f"did not start within {_START_SECONDS} seconds")

    def stop(self) -> None:
        self._signal(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_SECONDS)
        self._signal(signal.SIGKILL)
        self.process.wait()

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def _failure(self, what: str) -> LocalCloudError:
        ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-20:])
        return LocalCloudError(f"{self.name} {what}. Its log ends:\n{ending}")
