from dataclasses import replace

from tests.emulators import cloud_env, cloud_project, emulators  # noqa: F401
from tests.faults.run import fault_run
from tests.faults.workers import Faults

BRISK = Faults(kill=0.04, lease_seconds=0.5)
CALM = Faults(0, 0, 0, 0, 0, 0, 0, 0)


def test_nothing_is_lost_or_doubled_on_sqlite(tmp_path):
    report = fault_run(tmp_path, uploads=20, seed=1, faults=BRISK)
    assert report.violations == []
    assert report.outcomes["one batch"] >= 10
    assert {"kill", "drop", "duplicate", "store_error", "lost_reply"} <= set(report.faults)


def test_nothing_is_lost_or_doubled_on_the_emulators(tmp_path, cloud_project):  # noqa: F811
    report = fault_run(tmp_path, uploads=10, seed=1, faults=BRISK, cloud_project=cloud_project)
    assert report.violations == []
    assert report.outcomes["one batch"] >= 5


def test_the_run_catches_a_store_whose_commits_are_not_atomic(tmp_path):
    faults = replace(CALM, store_error=0.3, lease_seconds=0.2, broken_store="is not atomic")
    report = fault_run(tmp_path, uploads=10, seed=1, faults=faults)
    assert any(violation.startswith("lost") for violation in report.violations)


def test_the_run_catches_a_store_that_ignores_versions(tmp_path):
    faults = replace(CALM, duplicate=1, stall=1, lease_seconds=0.1, broken_store="ignores versions")
    report = fault_run(tmp_path, uploads=1, seed=1, faults=faults)
    assert any(violation.startswith("doubled") for violation in report.violations)
