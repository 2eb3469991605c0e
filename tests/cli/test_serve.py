import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
import requests

from picoline.core.projects import DEFAULT_PROJECT
from picoline.wiring import App
from tests.web.conftest import CRITERIA


@pytest.fixture
def server():
    command = [sys.executable, "-m", "picoline", "serve", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process,
        requests.Session() as session,
    ):
        session.trust_env = False
        try:
            link = process.stdout.readline().split()[-1]
            api = link.partition("/sign-in")[0] + "/api/v1"
            yield SimpleNamespace(process=process, link=link, api=api, session=session)
        finally:
            process.kill()


def test_a_token_uploads_the_server_extracts_and_it_stops_cleanly(server, cli):
    session = server.session
    session.headers["Authorization"] = f"Bearer {cli('token', 'ada').stdout.strip()}"
    project_id = session.post(f"{server.api}/projects", json={"name": "Anaemia"}).json()["id"]
    protocols = f"{server.api}/projects/{project_id}/protocols"
    session.post(protocols, files={"file": b"%PDF-1.7 cut short"})
    status = session.post(protocols, files={"file": CRITERIA}).json()
    deadline = time.monotonic() + 60
    while status["status"] in ("queued", "running") and time.monotonic() < deadline:
        time.sleep(0.1)
        status = session.get(f"{protocols}/{status['protocol_id']}").json()
    assert len(status["batch"]["criteria"]) == 3

    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.process.stderr.read()


def test_the_printed_link_shows_the_command_lines_projects(server):
    project = App().projects.named(DEFAULT_PROJECT)
    assert server.link.startswith("http://127.0.0.1:")
    assert project.id in server.session.get(server.link).text
    enormous = requests.Request("POST", f"{server.api}/projects").prepare()
    enormous.headers["Content-Length"] = str(2**31)
    refused = server.session.send(enormous)
    assert (refused.status_code, list(refused.json())) == (413, ["detail"])


def test_a_taken_port_is_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "already in use" in result.stderr


def test_local_sign_in_never_serves_cloud_data(cli, monkeypatch):
    for name in ("CLOUD_PROJECT", "DATA_BUCKET", "UPLOAD_BUCKET"):
        monkeypatch.setenv(f"PICOLINE_{name}", "demo")
    result = cli("serve")
    assert result.exit_code == 2
    assert "PICOLINE_CLOUD_PROJECT" in result.stderr


def test_a_token_needs_a_name(cli):
    result = cli("token", " ")
    assert (result.exit_code, result.stdout) == (2, "")
