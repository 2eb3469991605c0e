"""Comparing 100 registry records against 10. Linear growth is a ratio of 10; a fixed cost lowers it.

.venv/bin/python -m tests.benchmarks.compare FOLDER_OF_RECORDS
"""

import json
import os
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from picoline.criteria.intake.protocols import Provenance, Upload
from picoline.studied.reports import export
from picoline.wiring import App

ABOUT = ("dialysis", "eGFR", "heart failure")


def uploads(folder, count):
    """Records are used again under new NCT numbers when the folder has too few."""
    for number, path in enumerate(islice(cycle(sorted(folder.glob("NCT*.json"))), count)):
        record = json.loads(path.read_text(encoding="utf-8"))
        record["protocolSection"]["identificationModule"]["nctId"] = nct = f"NCT9{number:07}"
        yield Upload(json.dumps(record).encode(), Provenance(name=nct))


def seconds(app, project_id, protocol_ids):
    """Processor time, which other work on the machine disturbs least."""
    start = time.process_time()
    trials, warnings = app.trials.of_project(project_id, protocol_ids)
    comparison = app.comparer.compare(trials, ABOUT, warnings)
    compared = time.process_time()
    export(comparison, "html")
    return compared - start, time.process_time() - compared, len(comparison.rows)


def main(folder):
    app = App()
    project_id = app.projects.named("benchmark").id
    ids = [app.criteria.extract(project_id, upload).protocol_id for upload in uploads(folder, 100)]
    seconds(app, project_id, ids)
    # Ten groups of ten are the same records, so that their lengths do not decide the ratio.
    tens = [[seconds(app, project_id, ids[start::10]) for start in range(10)] for _ in range(3)]
    hundreds = [seconds(app, project_id, ids) for _ in range(3)]
    for place, step in enumerate(("load and compare", "HTML report")):
        ten = min(sum(cost[place] for cost in run) / 10 for run in tens)
        hundred = min(cost[place] for cost in hundreds)
        print(f"{step}: 10 records {ten:.3f} s, 100 records {hundred:.3f} s, ratio {hundred / ten:.1f}")
    print(f"rows: {sum(cost[2] for cost in tens[0]) / 10:.1f} for 10, {hundreds[0][2]} for 100")


if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith(("PICOLINE_", "GEMINI_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as home:
        os.environ["PICOLINE_HOME"] = home
        main(Path(sys.argv[1]))
