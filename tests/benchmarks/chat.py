"""A rules chat turn against the health route, over HTTP on one local server.

Run: python -m tests.benchmarks.chat
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from statistics import median, quantiles

import httpx

ROUNDS = 20
LIMIT = 100
CONVERSATIONS = (
    ("Does metformin help old people with diabetes?", "compared with insulin", "O: all-cause mortality"),
    ("In children with asthma, do inhaled corticosteroids reduce hospital admissions?", "placebo"),
    ("Snižuje warfarin riziko mrtvice u pacientů s fibrilací síní?", "ve srovnání s aspirinem"),
    ("האם מטפורמין מפחית תמותה מכל סיבה אצל חולי סוכרת מבוגרים?", "לעומת פלצבו"),
    ("Is exercise better than sertraline for pain and fatigue in women with fibromyalgia?",),
)


def timed(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options).raise_for_status()
    return (time.perf_counter() - start) * 1000


def one_round(client):
    health, chat = [], []
    for messages in CONVERSATIONS:
        project = client.post("/projects", json={"name": "Benchmark"}).json()["id"]
        for message in messages:
            health.append(timed(client.get, "/health"))
            chat.append(timed(client.post, "/define/chat", json={"project_id": project, "message": message}))
    return health, chat


def measure():
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PICOLINE_", "GEMINI_"))}
    command = [sys.executable, "-m", "picoline", "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        environment |= {"PICOLINE_HOME": home, "PICOLINE_REQUESTS_PER_MINUTE": "100000"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                address, token = re.search(
                    r"(http://\S+)/sign-in\?token=(\S+)", server.stdout.readline()
                ).groups()
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(
                    base_url=f"{address}/api/v1", headers=headers, timeout=120, trust_env=False
                ) as client:
                    return [one_round(client) for _ in range(1 + ROUNDS)]
            finally:
                server.terminate()


def main():
    first, *rounds = measure()
    health, chat = ([ms for each in rounds for ms in each[side]] for side in (0, 1))
    for name, times in (("health", health), ("chat turn", chat)):
        print(
            f"{name}: median {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms, n={len(times)}"
        )
    ratio = quantiles(chat, n=20)[-1] / quantiles(health, n=20)[-1]
    print(f"p95 ratio {ratio:.1f} (limit {LIMIT}); slowest turn of the warm-up round {max(first[1]):.0f} ms")
    sys.exit(ratio >= LIMIT)


if __name__ == "__main__":
    main()
