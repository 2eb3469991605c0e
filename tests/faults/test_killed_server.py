import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

from picoline.core.jobs.record import Job
from picoline.wiring import App
from tests.doubles.documents import protocol_pdf
from tests.doubles.loopback import STALL, LoopbackServer
from tools.local_cloud.project import call

PICOLINE = [sys.executable, "-m", "picoline"]


@contextmanager
def served_then_killed(**variables):
    command = [*PICOLINE, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0] + "/api/v1"
        finally:
            server.kill()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_server_killed_right_after_accepting_finishes_every_upload_when_restarted():
    token = subprocess.check_output([*PICOLINE, "token", "ann"], text=True).strip()
    headers = {"Authorization": f"Bearer {token}"}
    accepted = {}
    # The first server's model never answers, so the kill is sure to find jobs both running and queued.
    with (
        LoopbackServer(STALL) as model,
        served_then_killed(PICOLINE_MODEL_URL=model.url, PICOLINE_MODEL_NAME="silent") as api,
    ):
        project_id = call("POST", f"{api}/projects", json={"name": "Trial"}, headers=headers).json()["id"]
        protocols = f"/projects/{project_id}/protocols"
        for age in range(18, 26):
            files = {"file": (f"{age}.pdf", protocol_pdf(age))}
            reply = call("POST", api + protocols, files=files, headers=headers)
            assert reply.status_code == 202
            accepted[age] = reply.json()["protocol_id"]
            eventually(lambda: model.requests)
    assert {job.status for job in App().records.all(Job, project_id)} == {"running", "queued"}

    with served_then_killed() as api:

        def read(path=""):
            return call("GET", api + protocols + path, headers=headers).json()

        eventually(lambda: [each["status"] for each in read()["protocols"]] == ["done"] * len(accepted))
        for age, protocol_id in accepted.items():
            assert read(f"/{protocol_id}")["batch"]["criteria"][0]["text"] == f"Age at least {age} years"
